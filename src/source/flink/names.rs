//! How the name of a vertex is shortened here, and how Flink's Prometheus reporter spells it.

use crate::text::clip;

/// A chain of SQL operators may have a name of many lines.
const LONGEST: usize = 150;
const CUT: char = '…';

pub(super) fn shortened(name: &str) -> String {
    if name.len() <= LONGEST { name.to_owned() } else { format!("{}{CUT}", clip(name, LONGEST)) }
}

/// Whether `label` is what the reporter makes of `name`: it writes `_` for all but ASCII letters, digits and colons.
pub(in crate::source) fn is_exported_as(name: &str, label: &str) -> bool {
    let kept = name.strip_suffix(CUT);
    let mut label = label.chars();
    let spell = |letter: char| if letter.is_ascii_alphanumeric() || letter == ':' { letter } else { '_' };
    let begins_alike = kept.unwrap_or(name).chars().all(|letter| label.next() == Some(spell(letter)));
    begins_alike && (kept.is_some() || label.next().is_none())
}
