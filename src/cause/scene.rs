//! All the troubles of an incident, and the ways in which one can bring about another.

use std::{
    collections::{BTreeMap, BinaryHeap},
    ops::Range,
};

use petgraph::{algo::kosaraju_scc, graph::DiGraph};

use super::{
    oddness::Oddness,
    propagation,
    shares::{FELT, NEARLY_ALL, SYMPTOM},
    trouble::{self, Kind, Trouble},
};
use crate::{
    detect::{Analysis, thresholds::SOLID},
    record::Signal,
    system::products,
};

/// Each hypothesis works out this many of its most promising candidates, which keeps a search linear.
const CANDIDATES: usize = 8;

pub(super) struct Scene<'a> {
    pub(super) analysis: &'a Analysis,
    pub(super) troubles: Vec<Trouble<'a>>,
    pub(super) oddness: Oddness<'a>,
    places: BTreeMap<&'a str, Range<usize>>,
    /// For each trouble, those on its callers that it accounts for, and how much of each.
    effects: Vec<Vec<(usize, f64)>>,
    /// For each trouble, the one on a callee that accounts for most of it, and how much that is.
    pub(super) caught: Vec<Option<(usize, f64)>>,
}

/// One trouble accounts for `share` of another. Both are given by their places.
struct Link {
    cause: usize,
    effect: usize,
    share: f64,
}

/// How much of a trouble is accounted for, and by way of which other.
#[derive(Clone, Copy, Debug)]
pub(super) struct Reached {
    pub(super) share: f64,
    pub(super) from: Option<usize>,
}

impl<'a> Scene<'a> {
    pub(super) fn new(analysis: &'a Analysis) -> Self {
        let troubles = trouble::troubles(analysis);
        let mut places: BTreeMap<&str, Range<usize>> = BTreeMap::new();
        for (at, trouble) in troubles.iter().enumerate() {
            places.entry(trouble.component).or_insert(at..at).end = at + 1;
        }
        let effects = vec![Vec::new(); troubles.len()];
        let caught = vec![None; troubles.len()];
        let mut scene = Self { analysis, troubles, oddness: Oddness::new(analysis), places, effects, caught };
        let links = scene.links();
        let circle = circles(scene.troubles.len(), &links);
        for Link { cause, effect, share } in links {
            scene.effects[cause].push((effect, share));
            // Where trouble can go round, that each may have caught it from the next says nothing.
            if share > scene.passed_up(effect) && circle[cause] != circle[effect] {
                scene.caught[effect] = Some((cause, share));
            }
        }
        scene
    }

    /// Logs every trouble, for whoever wants to know why a candidate won.
    pub(super) fn trace(&self) {
        for (trouble, caught) in self.troubles.iter().zip(&self.caught) {
            let Trouble { component, kind, callee, weight, .. } = trouble;
            let caught = caught.map(|(cause, share)| (self.troubles[cause].component, share));
            tracing::trace!(component, ?kind, callee, weight, ?caught, lead = ?trouble.lead(), "trouble");
        }
    }

    fn links(&self) -> Vec<Link> {
        let mut links = Vec::new();
        for component in self.places.keys() {
            // Proxies and queues often have no telemetry, and trouble passes straight through them.
            let is_unwatched = |name: &str| self.analysis.compared(name).is_empty();
            let callees = self.analysis.graph.callees_through(component, is_unwatched);
            for symptom in self.symptoms_on(component).filter(|at| !self.troubles[*at].is_its_own()) {
                links.extend(self.links_to(symptom, &callees));
            }
        }
        links.retain(|link| link.share > 0.0 && !self.is_a_backlog(link.cause));
        links.extend(self.backlogs());
        links.extend(self.waits());
        links
    }

    /// The troubles that may have brought about one symptom.
    fn links_to(&self, effect: usize, callees: &[&str]) -> Vec<Link> {
        let symptom = &self.troubles[effect];
        let by_size = |cause: usize| propagation::adequate(self.troubles[cause].force(), symptom.force());
        let mut links = Vec::new();
        for cause in callees.iter().flat_map(|callee| self.on(callee)) {
            let callee = &self.troubles[cause];
            let sureness =
                if self.analysis.graph.is_assumed(symptom.component, callee.component) { NEARLY_ALL } else { 1.0 };
            links.push(Link { cause, effect, share: sureness * propagation::passes(self.analysis, callee, symptom) });
        }
        for cause in self.behind_alias(symptom) {
            links.push(Link { cause, effect, share: NEARLY_ALL * by_size(cause) });
        }
        if symptom.callee.is_none() {
            // A failed call that is logged also fails the request that made it, or holds it up.
            for cause in self.on(symptom.component).filter(|at| self.troubles[*at].callee.is_some()) {
                links.push(Link { cause, effect, share: by_size(cause) });
            }
        }
        links
    }

    /// Whether a trouble is that messages wait in a broker.
    fn is_a_backlog(&self, at: usize) -> bool {
        let Analysis { telemetry, config, .. } = self.analysis;
        let trouble = &self.troubles[at];
        trouble.lead().is_some_and(|lead| lead.signal == Signal::Queue)
            && products::of_component(telemetry, trouble.component, config).is_some_and(|product| product.broker)
    }

    /// A backlog comes from a consumer that fails or is gone. Any client of the broker may be one.
    fn backlogs(&self) -> Vec<Link> {
        let mut links = Vec::new();
        for effect in (0..self.troubles.len()).filter(|at| self.is_a_backlog(*at)) {
            let backlog = &self.troubles[effect];
            for cause in self.analysis.graph.callers(backlog.component).flat_map(|client| self.on(client)) {
                let stall = &self.troubles[cause];
                let came_first = stall.since() <= backlog.since().saturating_add(self.analysis.step);
                if matches!(stall.kind, Kind::Failing | Kind::Down) && came_first {
                    links.push(Link {
                        cause,
                        effect,
                        share: NEARLY_ALL * propagation::adequate(stall.force(), backlog.force()),
                    });
                }
            }
        }
        links
    }

    /// The links that a cluster's objects state.
    fn waits(&self) -> Vec<Link> {
        let mut links = Vec::new();
        for (effect, trouble) in self.troubles.iter().enumerate() {
            let faults = trouble.findings.iter().filter_map(|finding| finding.fault());
            for awaited in faults.flat_map(|fault| &fault.waits_for) {
                if let Some(cause) = self.find(awaited, Kind::Down) {
                    links.push(Link { cause, effect, share: trouble.waits_for(awaited) });
                }
            }
        }
        links
    }

    /// For a symptom on what may be a mere alias, the same symptom on whatever else its callers call.
    fn behind_alias(&self, symptom: &Trouble<'_>) -> Vec<usize> {
        let graph = &self.analysis.graph;
        let may_be_alias = |name: &str| propagation::is_seen_only_from_outside(self.analysis, name);
        if !may_be_alias(symptom.component) {
            return Vec::new();
        }
        let above = graph.above(symptom.component);
        let beside = graph.callers(symptom.component).take(CANDIDATES).flat_map(|caller| graph.callees(caller));
        let known = beside.filter(|other| !may_be_alias(other) && !above.contains(other));
        known.filter_map(|other| self.find(other, symptom.kind)).collect()
    }

    /// The places of a component's troubles.
    pub(super) fn on(&self, component: &str) -> Range<usize> {
        self.places.get(component).cloned().unwrap_or_default()
    }

    /// The place of a component's own trouble of one kind.
    pub(super) fn find(&self, component: &str, kind: Kind) -> Option<usize> {
        self.on(component).find(|at| self.troubles[*at].kind == kind && self.troubles[*at].callee.is_none())
    }

    pub(super) fn symptoms_on(&self, component: &str) -> impl Iterator<Item = usize> + use<'_, 'a> {
        self.on(component).filter(|at| self.troubles[*at].kind.is_symptom())
    }

    /// Of these troubles, the one that shows most strongly.
    pub(super) fn strongest(&self, places: impl Iterator<Item = usize>) -> Option<usize> {
        places.max_by(|a, b| self.troubles[*a].force().total_cmp(&self.troubles[*b].force()))
    }

    /// Of these troubles, the one that counts most towards all that there is to explain.
    pub(super) fn heaviest(&self, places: impl Iterator<Item = usize>) -> Option<usize> {
        places.max_by(|a, b| self.troubles[*a].weight.total_cmp(&self.troubles[*b].weight))
    }

    /// How strongly the component's own trouble of one kind shows, or 0.
    pub(super) fn force(&self, component: &str, kind: Kind) -> f64 {
        self.find(component, kind).map_or(0.0, |at| self.troubles[at].force())
    }

    /// The weight of all that there is to explain.
    pub(super) fn whole_weight(&self) -> f64 {
        self.troubles.iter().map(|trouble| trouble.weight).sum()
    }

    /// The weight of all troubles on a component.
    pub(super) fn weight_on(&self, component: &str) -> f64 {
        self.on(component).map(|at| self.troubles[at].weight).sum()
    }

    /// The weight of a share of each of some troubles.
    pub(super) fn weight_of(&self, shares: &BTreeMap<usize, f64>) -> f64 {
        shares.iter().map(|(at, share)| share * self.troubles[*at].weight).sum()
    }

    /// How much of a trouble its component may have caught from a callee.
    pub(super) fn passed_up(&self, at: usize) -> f64 {
        self.caught[at].map_or(0.0, |(_, share)| share)
    }

    /// The troubles of one kind that are most likely to have begun where they show.
    pub(super) fn likeliest(&self, kind: Kind) -> Vec<usize> {
        self.most_promising(kind, |_| true)
    }

    /// The same, for a kind that spreads down the calls: those on components whose callers do not have it.
    pub(super) fn entries(&self, kind: Kind) -> Vec<usize> {
        self.most_promising(kind, |name| {
            self.analysis.graph.callers(name).all(|caller| self.find(caller, kind).is_none())
        })
    }

    fn most_promising(&self, kind: Kind, may_be: impl Fn(&str) -> bool) -> Vec<usize> {
        let promise = |at: &usize| {
            let trouble = &self.troubles[*at];
            let above: f64 =
                self.effects[*at].iter().map(|(effect, share)| share * self.troubles[*effect].weight).sum();
            let beside = self.weight_on(trouble.component);
            if trouble.kind == Kind::Changed {
                return beside
                    + self.analysis.graph.callers(trouble.component).map(|name| self.weight_on(name)).sum::<f64>();
            }
            trouble.force().max(trouble.weight) * (beside + above) * (1.1 - self.passed_up(*at))
        };
        let is_own = |at: &usize| {
            let trouble = &self.troubles[*at];
            trouble.kind == kind && trouble.callee.is_none() && may_be(trouble.component)
        };
        let mut found: Vec<(f64, usize)> =
            (0..self.troubles.len()).filter(is_own).map(|at| (promise(&at), at)).collect();
        found.sort_by(|a, b| b.0.total_cmp(&a.0));
        found.into_iter().take(CANDIDATES).map(|(_, at)| at).collect()
    }

    /// Follows troubles up the calls. A way is as good as its weakest step, and each trouble takes its best way.
    pub(super) fn spread(&self, starts: &[(usize, f64)]) -> BTreeMap<usize, Reached> {
        // Shares are not negative, so their bits are in the same order as they are.
        let mut next: BinaryHeap<(u64, usize, Option<usize>)> =
            starts.iter().filter(|(_, share)| *share > 0.0).map(|(at, share)| (share.to_bits(), *at, None)).collect();
        let mut reached = BTreeMap::new();
        while let Some((bits, at, from)) = next.pop() {
            if reached.contains_key(&at) {
                continue;
            }
            let share = f64::from_bits(bits);
            reached.insert(at, Reached { share, from });
            next.extend(self.effects[at].iter().map(|(effect, step)| (share.min(*step).to_bits(), *effect, Some(at))));
        }
        reached
    }

    /// The symptom that the alert is about, if it shows.
    pub(super) fn alerted(&self) -> Option<usize> {
        let alert = self.analysis.telemetry.first_alert()?;
        let own = self.on(alert.component.as_deref()?).filter(|at| self.troubles[*at].kind != Kind::Changed);
        self.heaviest(own)
    }

    /// The components with a symptom that no callee accounts for, each with the place of that symptom.
    pub(super) fn origins(&self) -> BTreeMap<&'a str, usize> {
        let heaviest = self.troubles.iter().map(Trouble::force).fold(0.0, f64::max);
        let is_origin = |(at, trouble): &(usize, &Trouble<'_>)| {
            trouble.kind.is_symptom()
                && !trouble.is_its_own()
                && self.passed_up(*at) < FELT
                && trouble.force() >= SOLID * heaviest
        };
        self.troubles.iter().enumerate().filter(is_origin).map(|(at, trouble)| (trouble.component, at)).collect()
    }
}

/// A number for each trouble. Those that may have brought each other about have the same one.
fn circles(troubles: usize, links: &[Link]) -> Vec<usize> {
    let mut graph = DiGraph::<(), ()>::new();
    let nodes: Vec<_> = (0..troubles).map(|_| graph.add_node(())).collect();
    let strong = links.iter().filter(|link| link.share >= SYMPTOM);
    graph.extend_with_edges(strong.map(|link| (nodes[link.cause], nodes[link.effect])));
    let mut circle = vec![0; troubles];
    for (number, members) in kosaraju_scc(&graph).into_iter().enumerate() {
        for member in members {
            circle[member.index()] = number;
        }
    }
    circle
}
