//! For each term, the excerpts that have it.

use foldhash::HashMap;

use super::{file::File, terms, terms::Word};

#[derive(Debug, Default)]
pub(super) struct Index {
    term_ids: HashMap<String, u32>,
    /// By the term's id.
    postings: Vec<Vec<Posting>>,
    excerpts: Vec<Entry>,
    /// The mean number of terms in an excerpt.
    pub(super) mean_length: f64,
}

/// That one excerpt has one term.
#[derive(Debug)]
pub(super) struct Posting {
    pub(super) excerpt: u32,
    /// It is 0 if the term is only in a heading further up, or in the title.
    pub(super) times: u16,
}

/// Where an excerpt lies, and how many terms it has.
#[derive(Clone, Copy, Debug)]
pub(super) struct Entry {
    pub(super) file: u32,
    /// Among the excerpts of its file.
    pub(super) position: u32,
    /// Sections are counted across all files.
    pub(super) section: u32,
    pub(super) length: u16,
}

impl Index {
    pub(super) fn new<'a>(files: impl Iterator<Item = &'a File>) -> Self {
        let mut builder = Builder::default();
        for (file, number) in files.zip(0..) {
            builder.add_file(file, number);
        }
        let mut index = builder.index;
        let total_length: f64 = index.excerpts.iter().map(|entry| f64::from(entry.length)).sum();
        index.mean_length = total_length / index.len().max(1) as f64;
        index
    }

    /// How many excerpts it has.
    pub(super) fn len(&self) -> usize {
        self.excerpts.len()
    }

    pub(super) fn entry(&self, excerpt: u32) -> Entry {
        self.excerpts[excerpt as usize]
    }

    pub(super) fn postings_of(&self, term: &str) -> &[Posting] {
        self.term_ids.get(term).map_or(&[], |id| &self.postings[*id as usize])
    }

    /// A new term gets the next id.
    fn term_id(&mut self, term: &str) -> u32 {
        if !self.term_ids.contains_key(term) {
            self.term_ids.insert(term.to_owned(), self.postings.len() as u32);
            self.postings.push(Vec::new());
        }
        self.term_ids[term]
    }

    /// Excerpts are added in order, so a posting that this one has already is the term's last.
    fn post(&mut self, term: u32, excerpt: u32, times: u16) {
        let postings = &mut self.postings[term as usize];
        match postings.last_mut() {
            Some(last) if last.excerpt == excerpt => last.times += times,
            _ => postings.push(Posting { excerpt, times }),
        }
    }
}

#[derive(Default)]
struct Builder<'a> {
    index: Index,
    /// How many sections the files so far had.
    sections: u32,
    /// Stemming is slow, so each spelling is stemmed once. This gives its place in `words`.
    spellings: HashMap<&'a str, usize>,
    words: Vec<KnownWord>,
}

struct KnownWord {
    word: Word,
    term_id: u32,
}

impl<'a> Builder<'a> {
    fn add_file(&mut self, file: &'a File, number: u32) {
        let parsed = &file.parsed;
        let headings: Vec<Vec<u32>> = parsed.headings.iter().map(|heading| self.terms(heading)).collect();
        let title = [self.terms(file.stem()), headings.get(1).cloned().unwrap_or_default()].concat();
        for position in 0..parsed.excerpts.len() {
            let excerpt = self.index.len() as u32;
            let passages = parsed.passages_of(position);
            let section = passages[0].section;
            let mut own = headings[section as usize].clone();
            for passage in passages {
                own.extend(self.terms(&passage.text));
            }
            for &term in &own {
                self.index.post(term, excerpt, 1);
            }
            for &term in title.iter().chain(parsed.trail(section).flat_map(|at| &headings[at])) {
                self.index.post(term, excerpt, 0);
            }
            self.index.excerpts.push(Entry {
                file: number,
                position: position as u32,
                section: self.sections + section,
                length: own.len() as u16,
            });
        }
        self.sections += headings.len() as u32;
    }

    /// The ids of a text's terms: its words other than filler, and the known phrases in it.
    fn terms(&mut self, text: &'a str) -> Vec<u32> {
        let places: Vec<usize> = terms::words(text).map(|spelling| self.place_of(spelling)).collect();
        let mut ids = Vec::with_capacity(places.len());
        for (at, &place) in places.iter().enumerate() {
            let KnownWord { word, term_id } = &self.words[place];
            if !word.is_filler {
                ids.push(*term_id);
            }
            if word.opens_phrase {
                let stems: Vec<&str> =
                    places[at..].iter().take(3).map(|place| self.words[*place].word.stem.as_str()).collect();
                ids.extend(terms::phrase_at(&stems).map(|phrase| self.index.term_id(&phrase.join(" "))));
            }
        }
        ids
    }

    fn place_of(&mut self, spelling: &'a str) -> usize {
        *self.spellings.entry(spelling).or_insert_with(|| {
            let word = Word::new(spelling);
            let term_id = self.index.term_id(&word.stem);
            self.words.push(KnownWord { word, term_id });
            self.words.len() - 1
        })
    }
}
