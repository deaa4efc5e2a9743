//! Files that can be made again. Each ends in a checksum, and appears whole or not at all.
//!
//! It touches files.

use std::{
    fs,
    io::{self, Write},
    path::Path,
};

fn checksum(content: &[u8]) -> [u8; 4] {
    let mut sum = flate2::Crc::new();
    sum.update(content);
    sum.sum().to_le_bytes()
}

pub(crate) enum Cached {
    Found(Vec<u8>),
    Missing,
    Damaged,
}

pub(crate) fn read(path: &Path) -> Cached {
    let Ok(mut content) = fs::read(path) else { return Cached::Missing };
    let stated = content.split_off(content.len().saturating_sub(4));
    if stated == checksum(&content) { Cached::Found(content) } else { Cached::Damaged }
}

pub(crate) fn write(path: &Path, content: &[u8]) -> io::Result<()> {
    let folder = path.parent().unwrap_or(path);
    fs::create_dir_all(folder)?;
    let mut file = tempfile::NamedTempFile::new_in(folder)?;
    file.write_all(&[content, &checksum(content)].concat())?;
    file.persist(path)?;
    Ok(())
}
