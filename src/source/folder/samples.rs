//! Measures times and patterns on Loghub's samples, where LOGHUB names a folder of `<Name>.log` and `<Name>.csv`.

use std::{collections::BTreeMap, path::PathBuf};

use super::{clock::Clock, entries, logs, stamp::Stamps, text};
use crate::{config::Config, detect::group_lines};

#[test]
#[ignore = "the samples may not be copied into this repository"]
fn loghub_lines_get_their_time_and_their_pattern() {
    let (folder, clock) = (PathBuf::from(std::env::var("LOGHUB").unwrap()), Clock::new(&Config::default()).unwrap());
    let formats = ["%y%m%d %H%M%S", "%m.%d %H:%M:%S", "%Y-%m-%d-%H.%M.%S%.f"].map(String::from);
    let (stamps, mut accuracies) =
        (Stamps { clock: &clock, formats: &formats, near: jiff::Timestamp::now() }, Vec::new());
    for path in
        entries(&folder).unwrap().into_iter().filter(|path| path.extension().is_some_and(|ending| ending == "log"))
    {
        let (lines, labels) =
            (logs::entries(&text(&path).unwrap(), &stamps).unwrap(), text(&path.with_extension("csv")).unwrap());
        let mut truth: BTreeMap<&str, Vec<u32>> = BTreeMap::new();
        labels
            .lines()
            .skip(1)
            .zip(0..)
            .for_each(|(row, at)| truth.entry(row.split_once(',').unwrap().1).or_default().push(at));
        assert_eq!(lines.len(), labels.lines().count() - 1, "lines of {path:?} with a time");
        // A line is grouped rightly if its group holds exactly the lines of its template.
        let is_right = |group: &Vec<u32>| {
            truth.values().any(|own| own.len() == group.len() && group.iter().all(|at| own.binary_search(at).is_ok()))
        };
        let right: usize = group_lines(&lines).into_iter().filter(is_right).map(|group| group.len()).sum();
        accuracies.push(right as f64 / lines.len() as f64);
    }
    let mean = accuracies.iter().sum::<f64>() / accuracies.len() as f64;
    println!("grouping accuracy {accuracies:.2?}, mean {mean:.3}");
    assert!(mean >= 0.8);
}
