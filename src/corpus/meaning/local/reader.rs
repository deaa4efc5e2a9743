//! The extractive reader. It scores each token as the start and as the end of the answer, and was trained to point at
//! the very first token when the text has none.

use std::path::Path;

use anyhow::Result;
use candle_core::{IndexOp, Module};
use candle_nn::{Linear, linear};
use candle_transformers::models::xlm_roberta::{Config, XLMRobertaModel};
use tokenizers::Tokenizer;

use super::{
    files::{READER, READER_SHAPE, READER_TOKENIZER},
    input::{Input, tokenizer, weights},
};

/// It was trained on a question and a text of this length together.
const PAIR_TOKENS: usize = 384;
const ANSWER_TOKENS: usize = 40;

pub(super) struct Reader {
    tokenizer: Tokenizer,
    model: XLMRobertaModel,
    starts_and_ends: Linear,
}

impl Reader {
    pub(super) fn load(cache: &Path) -> Result<Self> {
        let shape: Config = serde_json::from_slice(&READER_SHAPE.read(cache)?)?;
        let weights = weights(&READER, cache)?;
        Ok(Self {
            tokenizer: tokenizer(&READER_TOKENIZER, cache, PAIR_TOKENS)?,
            model: XLMRobertaModel::new(&shape, weights.pp("roberta"))?,
            starts_and_ends: linear(shape.hidden_size, 2, weights.pp("qa_outputs"))?,
        })
    }

    /// The score of the best span of the excerpt, less that of no answer.
    pub(super) fn margin(&self, question: &str, excerpt: &str) -> Result<f32> {
        let Input { ids, encoding, .. } = Input::of_pair(&self.tokenizer, question, excerpt)?;
        let tokens = self.model.forward(&ids, &ids.ones_like()?, &ids.zeros_like()?, None, None, None)?;
        let scores = self.starts_and_ends.forward(&tokens)?;
        let starts: Vec<f32> = scores.i((0, .., 0))?.to_vec1()?;
        let ends: Vec<f32> = scores.i((0, .., 1))?.to_vec1()?;

        let texts = encoding.get_sequence_ids();
        let in_excerpt: Vec<usize> = (0..texts.len()).filter(|&token| texts[token] == Some(1)).collect();
        let mut best = f32::MIN;
        for (place, &start) in in_excerpt.iter().enumerate() {
            for &end in in_excerpt[place..].iter().take(ANSWER_TOKENS) {
                best = best.max(starts[start] + ends[end]);
            }
        }
        Ok(best - starts[0] - ends[0])
    }
}
