//! Turns spans into visits: one request's stay in one component, with the time that is that component's own.

use std::collections::BTreeMap;

use foldhash::HashMap;

use crate::record::Span;

pub(crate) struct Visit<'a> {
    pub(crate) component: &'a str,
    /// The span by which the request came in.
    pub(crate) span: &'a Span,
    pub(crate) caller: Option<&'a str>,
    /// Its duration, less the time in which it waited for another component.
    pub(crate) own_ms: f64,
    /// How much longer the caller waited than this component worked. Known only where the caller has a span for the
    /// call.
    pub(crate) transit_ms: Option<f64>,
    pub(crate) callees: Vec<&'a str>,
}

/// In order of time. A span whose parents form a loop belongs to no visit.
pub(crate) fn visits(spans: &BTreeMap<String, Vec<Span>>) -> Vec<Visit<'_>> {
    let tree = SpanTree::new(spans);
    let entries = tree.nodes.iter().filter(|node| node.is_entry);
    let mut visits: Vec<Visit<'_>> = entries.map(|entry| tree.visit(entry)).collect();
    visits.sort_by_key(|visit| (visit.span.start, &visit.span.id));
    visits
}

/// All spans, linked to their parents and children by their places.
struct SpanTree<'a> {
    nodes: Vec<Node<'a>>,
}

struct Node<'a> {
    component: &'a str,
    span: &'a Span,
    parent: Option<usize>,
    children: Vec<usize>,
    /// A request came into its component by this span.
    is_entry: bool,
}

impl Node<'_> {
    /// Whether it is taken for the caller's own span of one call.
    fn is_client(&self) -> bool {
        !self.is_entry && self.children.len() == 1
    }
}

impl<'a> SpanTree<'a> {
    fn new(spans: &'a BTreeMap<String, Vec<Span>>) -> Self {
        let mut nodes = Vec::new();
        let mut places: HashMap<(&str, &str), usize> = HashMap::default();
        for (component, own) in spans {
            for span in own {
                places.insert((&span.trace, &span.id), nodes.len());
                nodes.push(Node { component, span, parent: None, children: Vec::new(), is_entry: false });
            }
        }
        for at in 0..nodes.len() {
            let Node { component, span, .. } = nodes[at];
            // An export may hold a span twice, and then only its last copy is linked.
            if places[&(&*span.trace, &*span.id)] != at {
                continue;
            }
            let parent = places.get(&(&*span.trace, &*span.parent)).copied().filter(|_| !span.parent.is_empty());
            if let Some(parent) = parent {
                nodes[parent].children.push(at);
            }
            nodes[at].parent = parent;
            nodes[at].is_entry = parent.is_none_or(|parent| nodes[parent].component != component);
        }
        Self { nodes }
    }

    fn visit(&self, entry: &Node<'a>) -> Visit<'a> {
        let span = entry.span;
        let mut waits = Vec::new();
        let mut callees = Vec::new();
        let mut within = vec![entry];
        while let Some(node) = within.pop() {
            for child in node.children.iter().map(|at| &self.nodes[*at]) {
                if child.is_entry {
                    let wait = if node.is_client() { node.span } else { child.span };
                    waits.push(Wait { start: (wait.start - span.start) as f64, length: wait.duration_ms });
                    callees.push(child.component);
                } else {
                    within.push(child);
                }
            }
        }
        callees.sort_unstable();
        callees.dedup();

        let parent = entry.parent.map(|at| &self.nodes[at]);
        let client = parent.filter(|parent| parent.is_client());
        Visit {
            component: entry.component,
            span,
            caller: parent.map(|parent| parent.component),
            own_ms: (span.duration_ms - covered(waits, span.duration_ms)).max(0.0),
            transit_ms: client.map(|client| (client.span.duration_ms - span.duration_ms).max(0.0)),
            callees,
        }
    }
}

/// A wait for another component, in milliseconds from the start of the visit.
struct Wait {
    start: f64,
    length: f64,
}

/// How much of the time up to `end` lies in any of the waits, which may overlap.
fn covered(mut waits: Vec<Wait>, end: f64) -> f64 {
    waits.sort_by(|a, b| a.start.total_cmp(&b.start));
    let mut total = 0.0;
    let mut reached = 0.0;
    for Wait { start, length } in waits {
        let until = (start + length).min(end).max(reached);
        total += (until - start.max(reached)).max(0.0);
        reached = until;
    }
    total
}
