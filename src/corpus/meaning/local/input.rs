//! Turns a model's files and a text into what the library takes.

use std::path::Path;

use anyhow::{Error, Result};
use candle_core::{DType, Device, Tensor};
use candle_nn::VarBuilder;
use tokenizers::{Encoding, Tokenizer, TruncationParams};

use super::files::ModelFile;
use crate::text::clip;

/// No model reads further than this, so the rest need not be cut into tokens.
const MOST_BYTES: usize = 4096;

pub(super) fn weights(file: &ModelFile, cache: &Path) -> Result<VarBuilder<'static>> {
    Ok(VarBuilder::from_buffered_safetensors(file.read(cache)?, DType::F32, &Device::Cpu)?)
}

/// It drops what lies beyond `max_length` tokens.
pub(super) fn tokenizer(file: &ModelFile, cache: &Path, max_length: usize) -> Result<Tokenizer> {
    let mut tokenizer = Tokenizer::from_bytes(file.read(cache)?).map_err(Error::from_boxed)?;
    let truncation = TruncationParams { max_length, ..TruncationParams::default() };
    tokenizer.with_padding(None).with_truncation(Some(truncation)).map_err(Error::from_boxed)?;
    Ok(tokenizer)
}

/// A batch of one.
pub(super) struct Input {
    pub(super) ids: Tensor,
    /// Which text of a pair each token is from.
    pub(super) segments: Tensor,
    pub(super) encoding: Encoding,
}

impl Input {
    pub(super) fn of_text(tokenizer: &Tokenizer, text: &str) -> Result<Self> {
        Self::new(tokenizer.encode(clip(text, MOST_BYTES), true).map_err(Error::from_boxed)?)
    }

    pub(super) fn of_pair(tokenizer: &Tokenizer, question: &str, excerpt: &str) -> Result<Self> {
        let pair = (clip(question, MOST_BYTES), clip(excerpt, MOST_BYTES));
        Self::new(tokenizer.encode(pair, true).map_err(Error::from_boxed)?)
    }

    fn new(encoding: Encoding) -> Result<Self> {
        let row = |values: &[u32]| Tensor::new(values, &Device::Cpu)?.unsqueeze(0);
        Ok(Self { ids: row(encoding.get_ids())?, segments: row(encoding.get_type_ids())?, encoding })
    }
}
