//! The vector of every excerpt, and the search among them.

use rayon::prelude::*;

/// How many excerpts a search gives. A later place adds nothing that would count.
const NEAREST: usize = 1000;

pub(in crate::corpus) struct Vectors {
    /// For each file, the vectors of its excerpts, one after another.
    pub(in crate::corpus) files: Vec<Vec<f32>>,
    /// The length of one vector.
    pub(in crate::corpus) width: usize,
    /// What went wrong with the cache.
    pub(in crate::corpus) notes: Vec<String>,
}

/// An excerpt that is near to a question in meaning.
pub(in crate::corpus) struct Neighbour {
    pub(in crate::corpus) file: usize,
    pub(in crate::corpus) excerpt: usize,
    /// How many standard deviations nearer it is than the usual excerpt.
    pub(in crate::corpus) standing: f64,
}

struct Compared {
    file: usize,
    excerpt: usize,
    similarity: f64,
}

impl Vectors {
    /// The excerpts that are nearest to `question`, the nearest first.
    pub(in crate::corpus) fn nearest(&self, question: &[f32]) -> Vec<Neighbour> {
        let files = (0..self.files.len()).into_par_iter();
        let mut all: Vec<Compared> = files.flat_map_iter(|file| self.compare(file, question)).collect();
        let count = all.len() as f64;
        let mean = all.iter().map(|one| one.similarity).sum::<f64>() / count;
        let variance = all.iter().map(|one| (one.similarity - mean).powi(2)).sum::<f64>() / count;
        let deviation = variance.sqrt().max(f64::MIN_POSITIVE);
        all.sort_by(|one, other| other.similarity.total_cmp(&one.similarity));
        all.truncate(NEAREST);
        all.iter()
            .map(|one| Neighbour {
                file: one.file,
                excerpt: one.excerpt,
                standing: (one.similarity - mean) / deviation,
            })
            .collect()
    }

    fn compare(&self, file: usize, question: &[f32]) -> impl Iterator<Item = Compared> {
        let vectors = self.files[file].chunks(self.width).enumerate();
        vectors.map(move |(excerpt, vector)| Compared {
            file,
            excerpt,
            similarity: similarity(vector, question).into(),
        })
    }
}

/// Of two vectors of length 1: 1 for the same meaning, and about 0 for unrelated ones.
pub(crate) fn similarity(one: &[f32], other: &[f32]) -> f32 {
    one.iter().zip(other).map(|(left, right)| left * right).sum()
}

/// Scales a vector to a length of 1.
pub(super) fn normalize(vector: &mut [f32]) {
    let length = similarity(vector, vector).sqrt().max(f32::MIN_POSITIVE);
    for value in vector {
        *value /= length;
    }
}

/// Reads little-endian floats, as the cache holds them.
pub(in crate::corpus) fn floats_of(bytes: &[u8]) -> Vec<f32> {
    bytes.as_chunks().0.iter().map(|bytes| f32::from_le_bytes(*bytes)).collect()
}
