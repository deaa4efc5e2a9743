//! The three models that run in this process. The embedder gives a text a vector, the judge puts excerpts in order for
//! a question, and the reader looks for the answer in one.

mod files;
mod input;
mod reader;

use std::path::Path;

use anyhow::Result;
use candle_core::{IndexOp, Module};
use candle_nn::{Linear, linear};
use candle_transformers::models::bert::{BertModel, Config};
use tokenizers::Tokenizer;

pub(crate) use self::files::download;
use self::{
    files::{EMBEDDER, JUDGE, SHAPE, TOKENIZER},
    input::{Input, tokenizer, weights},
    reader::Reader,
};

/// The embedder was trained on texts of up to this length.
const TEXT_TOKENS: usize = 256;
/// For a question and an excerpt together.
const PAIR_TOKENS: usize = 320;

pub(super) struct Local {
    for_texts: Tokenizer,
    for_pairs: Tokenizer,
    embedder: BertModel,
    judge: BertModel,
    pooler: Linear,
    classifier: Linear,
    reader: Reader,
}

impl Local {
    pub(super) fn load(cache: &Path) -> Result<Self> {
        let smaller_two = || anyhow::Ok((weights(&EMBEDDER, cache)?, weights(&JUDGE, cache)?));
        let (smaller_two, reader) = rayon::join(smaller_two, || Reader::load(cache));
        let (embedder, judge) = smaller_two?;
        let shape: Config = serde_json::from_slice(&SHAPE.read(cache)?)?;
        Ok(Self {
            for_texts: tokenizer(&TOKENIZER, cache, TEXT_TOKENS)?,
            for_pairs: tokenizer(&TOKENIZER, cache, PAIR_TOKENS)?,
            embedder: BertModel::load(embedder, &shape)?,
            judge: BertModel::load(judge.pp("bert"), &shape)?,
            pooler: linear(shape.hidden_size, shape.hidden_size, judge.pp("bert.pooler.dense"))?,
            classifier: linear(shape.hidden_size, 1, judge.pp("classifier"))?,
            reader: reader?,
        })
    }

    /// A text's vector is the sum of its tokens' vectors.
    pub(super) fn embed(&self, text: &str) -> Result<Vec<f32>> {
        let input = Input::of_text(&self.for_texts, text)?;
        let tokens = self.embedder.forward(&input.ids, &input.segments, None)?;
        Ok(tokens.i(0)?.sum(0)?.to_vec1()?)
    }

    /// From about -11 for another subject to about 11 for a plain answer.
    pub(super) fn judge(&self, question: &str, excerpt: &str) -> Result<f32> {
        let input = Input::of_pair(&self.for_pairs, question, excerpt)?;
        let first_token = self.judge.forward(&input.ids, &input.segments, None)?.i((.., 0))?;
        let pooled = self.pooler.forward(&first_token)?.tanh()?;
        Ok(self.classifier.forward(&pooled)?.i((0, 0))?.to_scalar()?)
    }

    /// By how much the best answer in the excerpt beats "there is no answer here".
    pub(super) fn read(&self, question: &str, excerpt: &str) -> Result<f32> {
        self.reader.margin(question, excerpt)
    }
}
