//! Turns spans into visits: one request's stay in one component, with the time that is that component's own.

use std::collections::BTreeMap;

use foldhash::HashMap;

use crate::record::Span;

pub(super) struct Visit<'a> {
    pub(super) component: &'a str,
    /// The span by which the request came in.
    pub(super) span: &'a Span,
    pub(super) caller: Option<&'a str>,
    /// Its duration, less the time in which it waited for another component.
    pub(super) own_ms: f64,
    /// How much longer the caller waited than this component worked. Known only where the caller has a span for the call.
    pub(super) transit_ms: Option<f64>,
    pub(super) callees: Vec<&'a str>,
}

/// In order of time. A span whose parents form a loop belongs to no visit.
pub(super) fn visits(spans: &BTreeMap<String, Vec<Span>>) -> Vec<Visit<'_>> {
    let all: Vec<(&str, &Span)> =
        spans.iter().flat_map(|(name, spans)| spans.iter().map(move |span| (name.as_str(), span))).collect();
    let places: HashMap<(&str, &str), usize> =
        all.iter().enumerate().map(|(at, (_, span))| ((&*span.trace, &*span.id), at)).collect();
    let (mut children, mut entries) = (vec![Vec::new(); all.len()], Vec::new());
    // An export may hold a span twice.
    for (at, (component, span)) in
        all.iter().enumerate().filter(|(at, (_, span))| places[&(&*span.trace, &*span.id)] == *at)
    {
        let parent = places.get(&(&*span.trace, &*span.parent)).copied().filter(|_| !span.parent.is_empty());
        parent.into_iter().for_each(|parent| children[parent].push(at));
        if parent.is_none_or(|parent| all[parent].0 != *component) {
            entries.push((at, parent));
        }
    }
    let is_inner = {
        let mut inner = vec![true; all.len()];
        entries.iter().for_each(|(at, _)| inner[*at] = false);
        inner
    };
    let is_client = |at: usize| is_inner[at] && children[at].len() == 1;
    let visit = |&(entry, parent): &(usize, Option<usize>)| {
        let ((component, span), mut next, mut waits, mut callees) = (all[entry], vec![entry], Vec::new(), Vec::new());
        while let Some(at) = next.pop() {
            for &child in &children[at] {
                if is_inner[child] {
                    next.push(child);
                } else {
                    let wait = all[if is_client(at) { at } else { child }].1;
                    waits.push(((wait.start - span.start) as f64, wait.duration_ms));
                    callees.push(all[child].0);
                }
            }
        }
        callees.sort_unstable();
        callees.dedup();
        Visit {
            component,
            span,
            caller: parent.map(|parent| all[parent].0),
            own_ms: (span.duration_ms - covered(waits, span.duration_ms)).max(0.0),
            transit_ms: parent
                .filter(|at| is_client(*at))
                .map(|at| (all[at].1.duration_ms - span.duration_ms).max(0.0)),
            callees,
        }
    };
    let mut visits: Vec<Visit<'_>> = entries.iter().map(visit).collect();
    visits.sort_by_key(|visit| (visit.span.start, &visit.span.id));
    visits
}

/// How much of the time up to `end` lies in any of the waits, which may overlap.
fn covered(mut waits: Vec<(f64, f64)>, end: f64) -> f64 {
    waits.sort_by(|a, b| a.0.total_cmp(&b.0));
    let add = |(total, reached): (f64, f64), (start, length): (f64, f64)| {
        let until = (start + length).min(end).max(reached);
        (total + (until - start.max(reached)).max(0.0), until)
    };
    waits.into_iter().fold((0.0, 0.0), add).0
}
