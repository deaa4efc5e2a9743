//! Holds the documents, and gives their passages as sources that can be quoted.

use std::{
    collections::{BTreeMap, HashSet},
    ffi::OsStr,
    path::Path,
    sync::OnceLock,
};

use anyhow::Result;
use include_dir::{Dir, include_dir};

use super::{
    file::File,
    index::Index,
    load,
    load::Stamp,
    meaning::Meaning,
    parse::{Markup, Passage},
    runbook::RUNBOOKS,
};
use crate::{
    config::{Config, Redactor},
    pool,
    record::{Document, ProbeStatus, Tool},
    source::SourceError,
};

static NOTES: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/corpus/notes");

/// The built-in documents, and those that `corpus` in the config names.
#[derive(Default)]
pub struct Corpus {
    places: Vec<String>,
    stamps: Vec<Stamp>,
    /// The user's documents.
    pub(super) own: Vec<File>,
    /// A note on each document that could not be read.
    skipped: Vec<String>,
    pub(super) redactor: Redactor,
    /// Built on the first search, which a diagnosis without documents of the user's never makes.
    indexed: OnceLock<Indexed>,
    /// Set if the config names embeddings.
    pub(super) meaning: Option<Meaning>,
}

struct Indexed {
    built_in: Vec<File>,
    /// It numbers the files as `Corpus::files` gives them.
    index: Index,
}

impl Corpus {
    /// Reads the folders, files and URLs in `config.corpus`. A document that cannot be read is skipped, and named in
    /// each report's notes. A path that does not exist is an error.
    pub async fn load(config: &Config) -> Result<Self, SourceError> {
        let places = config.corpus.clone();
        let redactor = Redactor::new(config);
        let downloads = load::download(&places).await;
        let empty = Self { places, redactor, meaning: Meaning::new(config), ..Self::default() };
        let read = pool::compute(move || empty.with_documents(downloads)).await;
        read.map_err(|error| SourceError::BadInput(format!("{error:#}")))
    }

    /// Reads the files at its places, and adds `downloads`. A document that is named twice is kept once.
    fn with_documents(mut self, downloads: Vec<(String, Result<File>)>) -> Result<Self> {
        (self.stamps, self.skipped) = load::list(&self.places)?;
        let from_disk = self.stamps.iter().map(|stamp| (stamp.path.display().to_string(), load::read(stamp)));
        let mut seen = HashSet::new();
        for (name, file) in from_disk.chain(downloads) {
            match file {
                Ok(file) if !seen.insert(file.id.clone()) => {}
                Ok(file) => self.own.push(file),
                Err(error) => self.skipped.push(self.redactor.mask(&format!("Skipped {name}: {error:#}."))),
            }
        }
        Ok(self)
    }

    /// Whether a file was added, edited or removed since it was read.
    pub(crate) fn is_stale(&self) -> bool {
        !load::list(&self.places).is_ok_and(|(stamps, _)| stamps == self.stamps)
    }

    pub(crate) fn own_documents(&self) -> usize {
        self.own.len()
    }

    pub(crate) fn notes(&self) -> Vec<String> {
        const NAMED: usize = 20;
        let more =
            (self.skipped.len() > NAMED).then(|| format!("Skipped {} more documents.", self.skipped.len() - NAMED));
        self.skipped.iter().take(NAMED).cloned().chain(more).collect()
    }

    fn indexed(&self) -> &Indexed {
        self.indexed.get_or_init(|| {
            let built_in: Vec<File> = embedded("runbooks", &RUNBOOKS).chain(embedded("corpus/notes", &NOTES)).collect();
            let index = Index::new(self.own.iter().chain(&built_in));
            Indexed { built_in, index }
        })
    }

    pub(super) fn index(&self) -> &Index {
        &self.indexed().index
    }

    /// The user's files come first, and so win ties.
    pub(super) fn files(&self) -> impl Iterator<Item = &File> {
        self.own.iter().chain(&self.indexed().built_in)
    }

    /// Each document's id, with a hash of its text.
    pub(crate) fn digests(&self) -> BTreeMap<&str, &str> {
        self.files().map(|file| (file.id.as_str(), file.digest.as_str())).collect()
    }

    pub(super) fn file(&self, number: usize) -> &File {
        self.own.get(number).unwrap_or_else(|| &self.indexed().built_in[number - self.own.len()])
    }

    /// Passages of one section, with an empty line between them.
    pub(super) fn document(&self, file: usize, passages: &[Passage]) -> Document {
        let file = self.file(file);
        let first = &passages[0];
        Document {
            location: Some(format!("{}:{}", file.name, first.line)),
            heading: file.parsed.subheading_of(first).map(|heading| self.redactor.mask(heading)),
            digest: Some(file.digest.clone()),
            origin: Some(file.id.clone()),
            ..Document::new(Tool::Corpus, ProbeStatus::Found, self.masked_text(passages))
        }
    }

    fn masked_text(&self, passages: &[Passage]) -> String {
        let texts: Vec<&str> = passages.iter().map(|passage| &*passage.text).collect();
        self.redactor.mask(&texts.join("\n\n"))
    }

    /// Whether a saved source's text is still in the document that it names.
    pub(crate) fn still_has(&self, saved: &Document) -> bool {
        let wanted_name = saved.location.as_deref().and_then(file_name_in);
        // Where passages are cut has differed between releases, so only their words are compared.
        let wanted_words = single_spaced(&saved.raw_output);
        let mut namesakes = self.files().filter(|file| Path::new(&file.name).file_name() == wanted_name);
        namesakes.any(|file| single_spaced(&self.masked_text(&file.parsed.passages)).contains(&wanted_words))
    }
}

/// The Markdown files that are built into the binary, named by their place in the repository.
fn embedded(folder: &str, files: &'static Dir<'_>) -> impl Iterator<Item = File> {
    files.files().map(move |file| {
        let name = format!("{folder}/{}", file.path().display());
        File::new(name.clone(), name, file.contents_utf8().unwrap_or_default(), Markup::Markdown)
    })
}

/// Such as "cart.md" for "docs/cart.md:12".
fn file_name_in(location: &str) -> Option<&OsStr> {
    let path = location.rsplit_once(':').map_or(location, |(path, _line)| path);
    Path::new(path).file_name()
}

fn single_spaced(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}
