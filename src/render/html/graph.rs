//! Lays out the call graph in columns, each component one to the right of its nearest caller.

use std::collections::{BTreeMap, BTreeSet};

use crate::record::{Report, listed};

const ROW: i32 = 34;
const GAP: i32 = 44;
const LETTERS: usize = 30;

pub(super) struct Graph {
    pub(super) width: i32,
    pub(super) height: i32,
    pub(super) description: String,
    pub(super) nodes: Vec<Node>,
    /// Each path, and whether it leads to a suspect.
    pub(super) edges: Vec<(String, bool)>,
}

pub(super) struct Node {
    pub(super) name: String,
    pub(super) label: String,
    pub(super) class: &'static str,
    pub(super) x: i32,
    pub(super) y: i32,
    pub(super) width: i32,
}

/// Breadth first, so that callees stand near their caller. A loop that nothing else calls starts at any member.
fn columns(calls: &[(String, String)]) -> Vec<Vec<&str>> {
    let mut left: BTreeSet<&str> = calls.iter().flat_map(|(caller, callee)| [&**caller, &**callee]).collect();
    let mut next = Vec::from_iter(left.iter().copied().filter(|name| calls.iter().all(|(_, callee)| callee != name)));
    let mut columns = Vec::new();
    while let Some(any) = left.first().copied() {
        next.retain(|name| left.remove(name));
        if next.is_empty() {
            next.push(any);
            continue;
        }
        let callees = next
            .iter()
            .flat_map(|name| calls.iter().filter(move |(caller, _)| caller == name).map(|(_, callee)| &**callee))
            .collect();
        columns.push(std::mem::replace(&mut next, callees));
    }
    columns
}

/// Names of one system often differ only at their ends.
fn shortened(name: &str) -> String {
    let letters: Vec<char> = name.chars().collect();
    match letters.len().checked_sub(LETTERS + 1) {
        Some(_) => letters[..LETTERS - 11].iter().chain(&['…']).chain(&letters[letters.len() - 10..]).collect(),
        None => name.to_owned(),
    }
}

pub(super) fn draw(report: &Report) -> Option<Graph> {
    let (calls, mut suspects) =
        (&report.picture.calls, BTreeSet::from_iter(report.root_cause.iter().map(|cause| &*cause.component)));
    suspects.extend(
        report
            .forks
            .iter()
            .filter_map(|fork| Some(fork.cause()?.1))
            .filter(|_| report.unresolved_conflicts().next().is_some()),
    );
    let columns = columns(calls);
    let (height, mut x, mut nodes) = (columns.iter().map(Vec::len).max()? as i32 * ROW, 2, BTreeMap::new());
    for column in columns {
        let label = |name: &str| format!("{}{}", if suspects.contains(name) { "▶ " } else { "" }, shortened(name));
        let width = 20 + 7 * column.iter().map(|name| label(name).chars().count()).max()? as i32;
        for (row, name) in (0..).zip(&column) {
            let is_affected = report.affected_components.iter().any(|affected| affected == name);
            let class = if suspects.contains(name) {
                "suspect"
            } else if is_affected {
                "affected"
            } else {
                ""
            };
            let y = (2 * row + 1) * height / (2 * column.len() as i32) - 13;
            nodes.insert(*name, Node { name: name.to_string(), label: label(name), class, x, y, width });
        }
        x += width + GAP;
    }
    let edge = |(caller, callee): &(String, String)| {
        let (from, to) = (&nodes[&**caller], &nodes[&**callee]);
        // A call within a column, or back, arrives from the right.
        let (start, (end, bend)) =
            (from.x + from.width, if to.x > from.x { (to.x, -GAP / 2) } else { (to.x + to.width, GAP / 2) });
        let line =
            format!("M{start} {0}C{1} {0} {2} {3} {end} {3}", from.y + 13, start + GAP / 2, end + bend, to.y + 13);
        let barb = 6 * bend.signum();
        (format!("{line}m{barb} -4l{} 4l{barb} 4", -barb), to.class == "suspect")
    };
    let (edges, description) =
        (calls.iter().map(edge).collect(), format!("{} components. Suspect: {}", nodes.len(), listed(&suspects)));
    Some(Graph { width: x - GAP / 2, height, description, edges, nodes: nodes.into_values().collect() })
}
