//! Reads the user's documents from folders, files and URLs.

use std::{
    fs,
    path::{Path, PathBuf},
    time::{Duration, SystemTime},
};

use anyhow::{Context, Result, bail};
use futures::{StreamExt, stream};
use walkdir::{DirEntry, WalkDir};

use super::{file::File, parse::Markup};
use crate::http;

const MAX_DOCUMENT_BYTES: usize = 20 << 20;
const MAX_DOCUMENTS: usize = 200_000;
const MAX_CORPUS_BYTES: u64 = 1 << 30;
const DOWNLOAD_TIME: Duration = Duration::from_secs(20);
const DOWNLOADS_AT_ONCE: usize = 8;

const HTML: [&str; 3] = ["html", "htm", "xhtml"];
const MARKDOWN: [&str; 3] = ["md", "markdown", "mdx"];
const TEXT: [&str; 6] = ["txt", "text", "rst", "rest", "adoc", "asciidoc"];
/// Documents in these formats are named as skipped. Other files in a folder are no documents, and pass unmentioned.
const UNREADABLE: [&str; 6] = ["pdf", "doc", "docx", "odt", "rtf", "pptx"];

fn is_url(place: &str) -> bool {
    let place = place.to_ascii_lowercase();
    place.starts_with("http://") || place.starts_with("https://")
}

/// A file, with what tells whether it has changed.
#[derive(PartialEq)]
pub(super) struct Stamp {
    pub(super) path: PathBuf,
    size: u64,
    modified: Option<SystemTime>,
}

fn has_ending(path: &Path, endings: &[&str]) -> bool {
    path.extension().is_some_and(|ending| endings.iter().any(|known| ending.eq_ignore_ascii_case(known)))
}

fn markup_of(path: &Path) -> Markup {
    if has_ending(path, &HTML) {
        Markup::Html
    } else if has_ending(path, &TEXT) {
        Markup::Text
    } else {
        Markup::Markdown
    }
}

/// The documents at `places`, in a fixed order, and what could not be listed.
pub(super) fn list(places: &[String]) -> Result<(Vec<Stamp>, Vec<String>)> {
    let mut stamps = Vec::new();
    let mut skipped = Vec::new();
    let mut bytes = 0;
    for place in places.iter().filter(|place| !is_url(place)) {
        fs::metadata(place).with_context(|| format!("cannot open the corpus {place}"))?;
        let found_before = stamps.len();
        for entry in WalkDir::new(place).follow_links(true).sort_by_file_name().into_iter().filter_entry(is_visible) {
            match entry.and_then(stamp_of) {
                Ok(Some(stamp)) => {
                    bytes += stamp.size.min(MAX_DOCUMENT_BYTES as u64);
                    stamps.push(stamp);
                }
                Ok(None) => {}
                Err(error) => skipped.push(format!("Skipped a document: {error}.")),
            }
            if stamps.len() > MAX_DOCUMENTS || bytes > MAX_CORPUS_BYTES {
                bail!(
                    "the corpus has more than {MAX_DOCUMENTS} documents or {} MiB, which are the limits. Name a \
                     smaller folder than {place}",
                    MAX_CORPUS_BYTES >> 20
                );
            }
        }
        if stamps.len() == found_before {
            skipped.push(format!("{place} holds no Markdown, text or HTML."));
        }
    }
    Ok((stamps, skipped))
}

/// A hidden file or folder is read only if the user named it.
fn is_visible(entry: &DirEntry) -> bool {
    entry.depth() == 0 || !entry.file_name().to_string_lossy().starts_with('.')
}

/// Gives `None` for what is no document. A file that the user named is one, whatever its ending.
fn stamp_of(entry: DirEntry) -> Result<Option<Stamp>, walkdir::Error> {
    let metadata = entry.metadata()?;
    let has_known_ending =
        [&HTML[..], &MARKDOWN, &TEXT, &UNREADABLE].iter().any(|endings| has_ending(entry.path(), endings));
    let is_document = metadata.is_file() && (entry.depth() == 0 || has_known_ending);
    Ok(is_document.then(|| Stamp { path: entry.into_path(), size: metadata.len(), modified: metadata.modified().ok() }))
}

pub(super) fn read(Stamp { path, size, .. }: &Stamp) -> Result<File> {
    if has_ending(path, &UNREADABLE) {
        bail!("export it as Markdown, text or HTML");
    }
    if *size > MAX_DOCUMENT_BYTES as u64 {
        bail!("it is larger than {} MiB", MAX_DOCUMENT_BYTES >> 20);
    }
    // The id is the full path, so that a board knows the document from any working folder.
    let id = std::path::absolute(path)?.display().to_string();
    decoded(id, path.display().to_string(), &fs::read(path)?, markup_of(path))
}

fn decoded(id: String, name: String, bytes: &[u8], markup: Markup) -> Result<File> {
    let text = encoding_rs::UTF_8.decode(bytes).0;
    if text.contains('\0') {
        bail!("it is not text");
    }
    Ok(File::new(id, name, &text, markup))
}

/// Each URL with its document, in the order given.
pub(super) async fn download(places: &[String]) -> Vec<(String, Result<File>)> {
    let urls: Vec<String> = places.iter().filter(|place| is_url(place)).cloned().collect();
    let fetches = urls.into_iter().map(|url| async move { (http::shown(&url), fetch(&url).await) });
    stream::iter(fetches).buffered(DOWNLOADS_AT_ONCE).collect().await
}

async fn fetch(url: &str) -> Result<File> {
    let response =
        reqwest::Client::builder().timeout(DOWNLOAD_TIME).build()?.get(url).send().await.map_err(http::failure)?;
    if !response.status().is_success() {
        bail!("the server answered {}", response.status());
    }
    let content_type = response.headers().get("content-type").and_then(|value| value.to_str().ok());
    let kind = content_type.unwrap_or("text/plain").to_lowercase();
    if !["text/", "html", "markdown", "octet-stream"].iter().any(|readable| kind.contains(readable)) {
        bail!("it is {kind}, not Markdown, text or HTML");
    }
    let name = http::shown(url);
    let bytes = http::body(response, MAX_DOCUMENT_BYTES).await?;
    let markup = if kind.contains("html") {
        Markup::Html
    } else {
        markup_of(Path::new(name.split('?').next().unwrap_or_default()))
    };
    crate::pool::compute(move || decoded(name.clone(), name, &bytes, markup)).await
}
