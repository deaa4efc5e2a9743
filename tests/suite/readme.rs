//! The README shows what the binary really prints. `UPDATE_README=1 cargo test readme` rewrites its samples.

use std::fs;

use regex::{Captures, Regex};

use crate::fixtures::{root, run};

#[test]
fn the_readme_samples_are_the_binarys_output() {
    let path = root().join("README.md");
    let readme = fs::read_to_string(&path).unwrap();
    let sample = Regex::new(r"(?s)```console\n\$ forkdx ([^\n]*)\n.*?```").unwrap();
    let argument = Regex::new(r#""([^"]*)"|(\S+)"#).unwrap();
    assert!(sample.is_match(&readme));
    let fresh = sample.replace_all(&readme, |found: &Captures<'_>| {
        let arguments: Vec<&str> = argument.captures_iter(&found[1]).map(|word| word.extract::<1>().1[0]).collect();
        let run = run(root(), &arguments, &[]);
        assert_eq!(run.code, 0, "{}", run.err);
        format!("```console\n$ forkdx {}\n{}```", &found[1], run.out)
    });
    if std::env::var_os("UPDATE_README").is_some() {
        fs::write(&path, fresh.as_bytes()).unwrap();
    } else {
        assert!(fresh == readme, "the README is out of date; run UPDATE_README=1 cargo test readme");
    }
}
