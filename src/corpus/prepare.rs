//! Gives every excerpt its vector. A document's are cached under a hash of its text, so only what changed is made
//! again.

use std::{
    path::{Path, PathBuf},
    sync::Arc,
};

use anyhow::{Result, ensure};
use rayon::prelude::*;

use super::{
    documents::Corpus,
    file::File,
    meaning::{Meaning, Vectors, floats_of},
};
use crate::{cache, cache::Cached, pool, record::digest, text::counted};

/// Documents are embedded and cached this many at a time, so that small ones share a request and an interrupted run
/// keeps what it has done.
const GROUP: usize = 16;

/// Is told how many documents have their vectors, and how many need them.
type Progress<'a> = &'a (dyn Fn(usize, usize) + Send + Sync);

/// A document's place in the cache, and what was there.
struct CacheEntry {
    /// It is `None` if there is no cache.
    path: Option<PathBuf>,
    cached: Cached,
}

/// A document whose vectors must be made.
struct Uncached {
    file: usize,
    path: Option<PathBuf>,
}

impl Corpus {
    /// Gives every excerpt its vector, if the config has embeddings. It gives what the asker should know of that.
    pub(crate) async fn prepare(self: &Arc<Self>, progress: Progress<'_>) -> Vec<String> {
        let Some(meaning) = &self.meaning else { return Vec::new() };
        let Ok(_alone) = meaning.preparing.try_lock() else {
            if meaning.vectors.initialized() {
                return Vec::new();
            }
            return vec!["The search was by words alone, since the vectors are still being made.".into()];
        };
        match meaning.vectors.get_or_try_init(|| self.all_vectors(meaning, progress)).await {
            Ok(vectors) => vectors.notes.clone(),
            Err(error) => vec![self.redactor.mask(&format!("The search was by words alone, since {error:#}."))],
        }
    }

    async fn all_vectors(self: &Arc<Self>, meaning: &Meaning, progress: Progress<'_>) -> Result<Vectors> {
        // This also shows that the model answers, before anything is asked of it at length.
        let width = meaning.width().await?;
        let corpus = self.clone();
        let folder = meaning.folder();
        let entries = pool::compute(move || corpus.look_in_cache(folder.as_deref(), width)).await;
        let (mut vectors, uncached) = from_cache(entries, width);
        for (groups_done, group) in uncached.chunks(GROUP).enumerate() {
            progress(groups_done * GROUP, uncached.len());
            self.embed_files(group, meaning, &mut vectors).await?;
            write_to_cache(group, &mut vectors);
        }
        Ok(vectors)
    }

    fn look_in_cache(&self, folder: Option<&Path>, width: usize) -> Vec<CacheEntry> {
        let files: Vec<&File> = self.files().collect();
        files.par_iter().map(|file| cache_entry(file, folder, width)).collect()
    }

    async fn embed_files(&self, group: &[Uncached], meaning: &Meaning, vectors: &mut Vectors) -> Result<()> {
        let mut texts: Vec<(usize, String)> = Vec::new();
        for &Uncached { file, .. } in group {
            texts.extend(self.file(file).excerpt_texts().map(|text| (file, self.redactor.mask(&text))));
        }
        let made = meaning.embed(texts.iter().map(|(_, text)| text.clone()).collect()).await?;
        for ((file, _), vector) in texts.iter().zip(made) {
            ensure!(vector.len() == vectors.width, "the model gave vectors of different lengths");
            vectors.files[*file].extend(vector);
        }
        Ok(())
    }
}

fn cache_entry(file: &File, folder: Option<&Path>, width: usize) -> CacheEntry {
    let Some(folder) = folder else { return CacheEntry { path: None, cached: Cached::Missing } };
    let key = digest(file.excerpt_texts().map(|text| text + "\0").chain([width.to_string()]));
    let path = folder.join(key);
    CacheEntry { cached: cache::read(&path), path: Some(path) }
}

/// The vectors that the cache had, and the documents that still lack theirs.
fn from_cache(entries: Vec<CacheEntry>, width: usize) -> (Vectors, Vec<Uncached>) {
    let mut vectors = Vectors { files: vec![Vec::new(); entries.len()], width, notes: Vec::new() };
    let damaged = entries.iter().filter(|entry| matches!(entry.cached, Cached::Damaged)).count();
    if damaged > 0 {
        let documents = counted(damaged, "document");
        vectors.notes.push(format!("The cached vectors of {documents} were damaged, and have been made again."));
    }
    let mut uncached = Vec::new();
    for (file, CacheEntry { path, cached }) in entries.into_iter().enumerate() {
        match cached {
            Cached::Found(bytes) => vectors.files[file] = floats_of(&bytes),
            Cached::Missing | Cached::Damaged => uncached.push(Uncached { file, path }),
        }
    }
    (vectors, uncached)
}

fn write_to_cache(group: &[Uncached], vectors: &mut Vectors) {
    for Uncached { file, path } in group {
        let Some(path) = path else { continue };
        let bytes: Vec<u8> = vectors.files[*file].iter().flat_map(|value| value.to_le_bytes()).collect();
        let Err(error) = cache::write(path, &bytes) else { continue };
        let note = format!(
            "The vectors cannot be cached ({error}), so every run makes them again. Set `cache` in the config."
        );
        if !vectors.notes.contains(&note) {
            vectors.notes.push(note);
        }
    }
}
