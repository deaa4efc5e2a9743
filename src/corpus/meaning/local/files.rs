//! The files of the three local models: where they come from, and that they are whole.

use std::{
    fs,
    path::{Path, PathBuf},
    time::Duration,
};

use anyhow::{Context, Result, ensure};
use sha2::{Digest, Sha256};

use crate::{config::secret, http, pool};

const HUB: &str = "https://huggingface.co";
const MAX_BYTES: usize = 512 << 20;
const LONGEST_STALL: Duration = Duration::from_secs(120);

/// A file of one revision of a public model.
pub(super) struct ModelFile {
    model: &'static str,
    revision: &'static str,
    name: &'static str,
    sha256: &'static str,
}

pub(super) const EMBEDDER: ModelFile = ModelFile {
    model: "sentence-transformers/all-MiniLM-L6-v2",
    revision: "1110a243fdf4706b3f48f1d95db1a4f5529b4d41",
    name: "model.safetensors",
    sha256: "53aa51172d142c89d9012cce15ae4d6cc0ca6895895114379cacb4fab128d9db",
};
/// The embedder and the judge have this vocabulary.
pub(super) const TOKENIZER: ModelFile = ModelFile {
    name: "tokenizer.json",
    sha256: "be50c3628f2bf5bb5e3a7f17b1f74611b2561a3a27eeab05e5aa30f411572037",
    ..EMBEDDER
};
pub(super) const JUDGE: ModelFile = ModelFile {
    model: "cross-encoder/ms-marco-MiniLM-L6-v2",
    revision: "233902d25c440f23af6f7d6e94d2946bac0bee0a",
    name: "model.safetensors",
    sha256: "821d1aa69520101d6e0737f78a042ae25b19e5cb9160701909d10434f4aeb0ae",
};
pub(super) const READER: ModelFile = ModelFile {
    model: "deepset/tinyroberta-squad2",
    revision: "12b287c9df677e28b07f0a023850dba68c997dbf",
    name: "model.safetensors",
    sha256: "39955cbf5f636762a2ef642b718c8c6e172d153c94a13de40b37efd00822cd80",
};
pub(super) const READER_TOKENIZER: ModelFile = ModelFile {
    name: "tokenizer.json",
    sha256: "33465117406b9007673e8ba283f7f1383d9b5094df947481af60eec94ed7d7bd",
    ..READER
};
pub(super) const READER_SHAPE: ModelFile = ModelFile {
    name: "config.json",
    sha256: "7ce4cd7a367750fda5a31ac623632463a07f853fc65b1079c27ff4e8bb52ad67",
    ..READER
};
/// The embedder and the judge have this shape.
pub(super) const SHAPE: ModelFile = ModelFile {
    name: "config.json",
    sha256: "953f9c0d463486b10a6871cc2fd59f223b2c70184f49815e7efbcab5d8908b41",
    ..EMBEDDER
};
const ALL: [&ModelFile; 7] = [&SHAPE, &TOKENIZER, &EMBEDDER, &JUDGE, &READER_SHAPE, &READER_TOKENIZER, &READER];

impl ModelFile {
    fn path(&self, cache: &Path) -> PathBuf {
        cache.join("models").join(self.model).join(self.name)
    }

    fn matches_hash(&self, content: &[u8]) -> bool {
        hex::encode(Sha256::digest(content)) == self.sha256
    }

    pub(super) fn read(&self, cache: &Path) -> Result<Vec<u8>> {
        let path = self.path(cache);
        let content =
            fs::read(&path).ok().with_context(|| format!("{} is missing. Run `forkdx download`", path.display()))?;
        ensure!(self.matches_hash(&content), "{} is damaged. Run `forkdx download`", path.display());
        Ok(content)
    }

    async fn fetch(&'static self, cache: &Path) -> Result<()> {
        let Self { model, revision, name, .. } = self;
        let hub = secret("HF_ENDPOINT").unwrap_or(HUB.into());
        let url = format!("{}/{model}/resolve/{revision}/{name}", hub.trim_end_matches('/'));
        let client = reqwest::Client::builder().connect_timeout(LONGEST_STALL).read_timeout(LONGEST_STALL).build()?;
        let response =
            client.get(&url).send().await.and_then(reqwest::Response::error_for_status).map_err(http::failure)?;
        let content = http::body(response, MAX_BYTES).await?;
        let path = self.path(cache);
        let keep = move || {
            ensure!(self.matches_hash(&content), "what came is not that file");
            fs::create_dir_all(path.parent().unwrap_or(&path))?;
            Ok(fs::write(&path, content)?)
        };
        pool::compute(keep).await
    }
}

/// Fetches the files that are missing or damaged, and tells `begun` of each.
pub(crate) async fn download(cache: &Path, begun: impl Fn(&str)) -> Result<()> {
    for file in ALL.into_iter().filter(|file| file.read(cache).is_err()) {
        let name = format!("{}/{}", file.model, file.name);
        begun(&name);
        file.fetch(cache).await.with_context(|| format!("cannot download {name}"))?;
    }
    Ok(())
}
