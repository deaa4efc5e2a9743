//! Reads a log a block at a time, on every core, and tells its writers apart.

use std::{
    borrow::Cow,
    collections::BTreeMap,
    io::{self, BufRead, BufReader, Read},
};

use anyhow::Result;
use jiff::Timestamp;
use rayon::prelude::*;

use super::{days, entries, line::Line, origin::Origin, runtime, stamp::Stamps, thin};
use crate::{
    config::Config,
    record::{LogLine, Telemetry},
    source::parse::clock::Clock,
    text::letters,
};

const BLOCK_BYTES: u64 = 1 << 20;
/// The writer of lines that name none.
const NO_WRITER: &str = "";

pub(in crate::source) struct Log {
    pub(in crate::source) by_writer: BTreeMap<String, Vec<LogLine>>,
    /// Its lines have only times of day, so their days are a guess.
    pub(in crate::source) is_dateless: bool,
    origin: Option<&'static Origin>,
}

/// How far the name of a file can be trusted to be that of the component which wrote it.
#[derive(Clone, Copy, PartialEq)]
pub(in crate::source) enum FileName {
    /// Other data, such as the metrics, has a component of this name.
    KnownComponent,
    /// The file lies where files are named for their writers, as in `logs/`.
    LikelyComponent,
    Arbitrary,
}

impl Log {
    /// Keeps about `share` of the entries.
    pub(in crate::source) fn read(
        text: impl Read + Send,
        share: f64,
        stamps: &Stamps<'_>,
        config: &Config,
    ) -> Result<Self> {
        let mut text = BufReader::new(text);
        let first = next_block(&mut text)?.unwrap_or_default();
        let origin = Origin::of(&first);
        let blocks = [Ok(first)].into_iter().chain(std::iter::from_fn(|| next_block(&mut text).transpose()));
        let read =
            |(at, block): (usize, io::Result<String>)| Ok((at, read_block(&block?, origin, share, stamps, config)));
        let blocks: BTreeMap<usize, _> = blocks.enumerate().par_bridge().map(read).collect::<Result<_>>()?;
        Ok(Self { origin, ..join_blocks(blocks.into_values(), stamps.clock)? })
    }

    /// Files each entry under the writer that it names, or under `file` if it names none.
    pub(in crate::source) fn add_to(self, telemetry: &mut Telemetry, file: &str, name: FileName) {
        let is_one_component = self.is_written_by(file, name);
        let has_other_components = !is_one_component && self.named_writers().next().is_some();
        let is_mixed = self.by_writer.len() > 1;
        let mut own = Vec::new();
        for (writer, lines) in self.by_writer {
            match writer.as_str() {
                NO_WRITER if own.is_empty() => own = lines,
                _ if is_one_component => own.extend(lines),
                _ => telemetry.add_log(writer, lines),
            }
        }
        if is_mixed {
            own.sort_by_key(|line| line.time);
        }
        if !own.is_empty() || !has_other_components {
            telemetry.add_log(file.to_owned(), own);
        }
    }

    fn named_writers(&self) -> impl Iterator<Item = &String> {
        self.by_writer.keys().filter(|writer| *writer != NO_WRITER)
    }

    /// Whether the writers that the lines name are only processes of the component that the file is named for.
    fn is_written_by(&self, file: &str, name: FileName) -> bool {
        if self.named_writers().any(|writer| letters(writer) == letters(file)) {
            return false;
        }
        let has_one_writer = self.named_writers().count() == 1;
        let names_workloads = self.origin.is_some_and(|origin| origin.names_workloads);
        match name {
            FileName::KnownComponent => has_one_writer || !names_workloads,
            FileName::LikelyComponent => has_one_writer && !names_workloads,
            FileName::Arbitrary => false,
        }
    }
}

/// The entries of one writer's log that is no file. `near` supplies the year where its times have none.
pub(in crate::source) fn log_entries(text: &str, near: Timestamp, config: &Config) -> Result<Vec<LogLine>> {
    let clock = Clock::new(config)?;
    let stamps = Stamps { clock: &clock, formats: &config.time_format, near };
    let lines = read_lines(split(text).map(Cow::from).collect(), 1.0, &stamps);
    entries::of(lines, &clock)
}

/// Each writer's entries. A writer whose lines have no times is left out, and it is an error only if all are.
fn join_blocks(blocks: impl Iterator<Item = Vec<(String, Vec<Line>)>>, clock: &Clock) -> Result<Log> {
    let mut parts: BTreeMap<String, Vec<Vec<Line>>> = BTreeMap::new();
    for (writer, lines) in blocks.flatten() {
        parts.entry(writer).or_default().push(lines);
    }
    let mut by_writer = BTreeMap::new();
    let mut failure = None;
    let mut is_dateless = false;
    for (writer, mut lines) in parts {
        is_dateless |= days::supply(&mut lines);
        match entries::of(lines.into_iter().flatten(), clock) {
            Ok(entries) => {
                by_writer.insert(writer, entries);
            }
            Err(error) => failure = Some(error),
        }
    }
    match failure {
        Some(error) if by_writer.is_empty() => Err(error),
        _ => Ok(Log { by_writer, is_dateless, origin: None }),
    }
}

/// About `BLOCK_BYTES` of text. A block never ends inside a line, nor between the parts of one that a runtime has
/// split.
fn next_block(text: &mut impl BufRead) -> io::Result<Option<String>> {
    let mut block = Vec::new();
    text.take(BLOCK_BYTES).read_to_end(&mut block)?;
    let ends_in_a_part = |block: &[u8]| {
        let last = block.trim_ascii_end().rsplit(|byte| *byte == b'\n').next().unwrap_or_default();
        runtime::is_partial(&String::from_utf8_lossy(last))
    };
    while text.read_until(b'\n', &mut block)? > 0 && ends_in_a_part(&block) {}
    let block = String::from_utf8(block).map_err(io::Error::other)?;
    Ok(Some(block).filter(|block| !block.is_empty()))
}

fn split(text: &str) -> impl Iterator<Item = &str> {
    let ending = if text.contains('\n') { '\n' } else { '\r' };
    text.split(ending).filter(|line| !line.trim_ascii().is_empty())
}

fn read_block(
    block: &str,
    origin: Option<&Origin>,
    share: f64,
    stamps: &Stamps<'_>,
    config: &Config,
) -> Vec<(String, Vec<Line>)> {
    let by_writer = match origin {
        Some(origin) => origin.sort(split(block), stamps.clock, config),
        None => [(NO_WRITER.to_owned(), split(block).map(Cow::from).collect())].into(),
    };
    by_writer.into_iter().map(|(writer, lines)| (writer, read_lines(lines, share, stamps))).collect()
}

/// The lines of one writer.
fn read_lines(lines: Vec<Cow<'_, str>>, share: f64, stamps: &Stamps<'_>) -> Vec<Line> {
    let lines = runtime::unwrapped(lines);
    let is_timed = |text: &str| {
        let line = Line::read(text, 1, stamps);
        line.has_a_date() || line.time_of_day.is_some()
    };
    let counts = thin::counts(&lines, share, is_timed);
    let kept = Vec::from_iter(lines.iter().zip(counts).filter(|(_, count)| *count > 0));
    kept.par_iter().with_min_len(1000).map(|(line, count)| Line::read(line, *count, stamps)).collect()
}
