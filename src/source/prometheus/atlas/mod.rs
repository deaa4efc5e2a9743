//! What is known of a server between readings: its regions, what each of them has, and what moved in it.
//!
//! A first reading looks at every region. Later ones look again at those that are due, a few each time.

pub(super) mod census;
mod focus;
pub(super) mod kinds;
mod region;
mod scope;
pub(super) mod sweep;

use std::{
    collections::{BTreeMap, BTreeSet},
    time::Duration,
};

use tokio::time::Instant;

use self::{
    census::Census,
    focus::Focus,
    kinds::{Abilities, Kinds},
    region::Region,
    scope::{Scope, Share},
    sweep::Move,
};
use super::{
    api::ApiError, catalog::Catalog, intervals::witnesses, promql::all_of, surveyor::Surveyor, workload::Target,
};
use crate::text::{counted, some_of};

/// Seconds after which a region is looked at again.
const ROUND: i64 = 600;
/// Seconds for which a series is still fetched after it last moved, so that its recovery is seen.
const REMEMBERED: i64 = 6 * 3600;
/// Sweeps stop after this many times the `timeout` of one query. The next reading goes on with the rest.
const PATIENCE: f64 = 3.0;

#[derive(Debug, Default)]
pub(super) struct Atlas {
    areas: Vec<Area>,
    /// The epoch seconds at which the server was divided, and at which it was last read.
    divided_at: Option<i64>,
    read_at: i64,
    /// All of the server's metrics. A new one may be the first error of its kind.
    names: BTreeSet<String>,
    /// Packs alone would read more than `max_series`.
    is_large: bool,
    pub(super) abilities: Abilities,
    pub(super) kinds: Kinds,
    scope: Scope,
    /// When the server's data begins, if that was inside the window when it was last divided.
    pub(super) data_start: Option<i64>,
}

/// A region, with what is known of it.
#[derive(Debug, Default)]
struct Area {
    region: Region,
    names: Option<BTreeSet<String>>,
    census: Option<Census>,
    swept_at: Option<i64>,
    moves: Vec<Move>,
    refused: Vec<(String, String)>,
}

/// Series that are fetched whole.
pub(super) struct Part<'a> {
    pub(super) matchers: String,
    /// Of the whole region that they are in.
    pub(super) census: &'a Census,
}

impl Atlas {
    /// Brings it up to date, and says whether anything was looked at anew.
    pub(super) async fn update(&mut self, surveyor: Surveyor<'_>, catalog: &Catalog) -> Result<bool, ApiError> {
        let surveyor = &surveyor;
        let deadline = Instant::now() + Duration::from_secs_f64(PATIENCE * surveyor.server.timeout);
        let is_divided_anew = self.divide_if_due(surveyor).await?;
        let has_new_names = self.take_in_names(surveyor).await?;
        self.forget_what_is_due(surveyor.at, has_new_names);
        if !self.is_large {
            self.is_large = self.list_while_it_fits(surveyor, catalog).await?;
        }
        let focus = if self.is_large { surveyor.focus(self.areas[0].region.label).await } else { Focus::default() };
        if is_divided_anew || has_new_names {
            self.find_data_start(surveyor, catalog).await?;
        }
        let since_data = Surveyor { start: self.data_start.unwrap_or(surveyor.start).max(surveyor.start), ..*surveyor };
        let has_swept = self.sweep(&since_data, catalog, &focus, deadline).await?;
        let scope = if self.is_large {
            self.list_where_needed(surveyor, catalog, &focus).await?;
            Scope::within(surveyor.server.max_series, &self.areas, &focus, catalog)
        } else {
            Scope::of_everything(&self.areas)
        };
        let is_changed = is_divided_anew || has_swept || scope.shares != self.scope.shares;
        self.scope = scope;
        Ok(is_changed)
    }

    async fn divide_if_due(&mut self, surveyor: &Surveyor<'_>) -> Result<bool, ApiError> {
        if self.divided_at.is_some_and(|time| (0..ROUND).contains(&(surveyor.at - time))) {
            return Ok(false);
        }
        let regions = surveyor.regions().await?;
        self.abilities = surveyor.abilities().await;
        let mut known = std::mem::take(&mut self.areas);
        for region in regions {
            let place = known.iter().position(|area| area.region == region);
            self.areas.push(place.map_or(Area { region, ..Area::default() }, |at| known.swap_remove(at)));
        }
        self.divided_at = Some(surveyor.at);
        Ok(true)
    }

    async fn take_in_names(&mut self, surveyor: &Surveyor<'_>) -> Result<bool, ApiError> {
        if self.areas.len() > 1 && self.is_large {
            return Ok(false);
        }
        let names = surveyor.values("__name__", surveyor.server.matchers()).await?;
        let has_new = !names.is_subset(&self.names);
        self.names = names;
        Ok(has_new)
    }

    /// The regions take turns, so that each reading does its share of a round.
    fn forget_what_is_due(&mut self, now: i64, is_all_due: bool) {
        let passed = now - std::mem::replace(&mut self.read_at, now);
        let is_all_due = is_all_due || !(0..ROUND).contains(&passed);
        let is_alone = self.areas.len() == 1;
        let turns = self.areas.len() as i64;
        for (turn, area) in (0..).zip(&mut self.areas) {
            let rounds_at = |time: i64| (time - turn * ROUND / turns).div_euclid(ROUND);
            let is_due = |swept_at: i64| match is_alone {
                true => now - swept_at >= ROUND,
                false => rounds_at(now) > rounds_at(swept_at),
            };
            if is_all_due || area.swept_at.is_some_and(is_due) {
                (area.names, area.census, area.swept_at) = (None, None, None);
            }
        }
        if is_alone && let [area] = &mut self.areas[..] {
            area.names = Some(self.names.clone());
        }
    }

    /// Says whether it stopped because the server is too large.
    async fn list_while_it_fits(&mut self, surveyor: &Surveyor<'_>, catalog: &Catalog) -> Result<bool, ApiError> {
        let mut size = 0;
        for area in &mut self.areas {
            size += area.listed(surveyor, catalog).await?.size();
            if size > surveyor.server.max_series {
                return Ok(true);
            }
        }
        Ok(false)
    }

    async fn find_data_start(&mut self, surveyor: &Surveyor<'_>, catalog: &Catalog) -> Result<(), ApiError> {
        self.areas[0].listed(surveyor, catalog).await?;
        let listed = self
            .areas
            .iter()
            .filter_map(|area| Some(Part { matchers: area.region.matchers.clone(), census: area.census.as_ref()? }));
        self.data_start = surveyor.data_start(&witnesses(&Vec::from_iter(listed))).await;
        Ok(())
    }

    /// Only the lists of the regions that may be fetched are kept.
    async fn list_where_needed(
        &mut self,
        surveyor: &Surveyor<'_>,
        catalog: &Catalog,
        focus: &Focus,
    ) -> Result<(), ApiError> {
        for (at, area) in self.areas.iter_mut().enumerate() {
            let has_moved = area.moves.iter().any(|found| catalog.could_show_a_fault(&found.metric));
            if at == 0 || has_moved || focus.is_in(&area.region) {
                area.listed(surveyor, catalog).await?;
            } else {
                area.census = None;
            }
        }
        Ok(())
    }

    /// Sweeps the regions that are due, from the focus outwards, for what is not fetched whole anyway.
    async fn sweep(
        &mut self,
        surveyor: &Surveyor<'_>,
        catalog: &Catalog,
        focus: &Focus,
        deadline: Instant,
    ) -> Result<bool, ApiError> {
        let mut due = Vec::from_iter((0..self.areas.len()).filter(|at| self.areas[*at].swept_at.is_none()));
        due.sort_by_key(|at| !focus.is_in(&self.areas[*at].region));
        let censuses = self.areas.iter().filter_map(|area| area.census.as_ref());
        let whole = catalog.own_within(surveyor.server.max_guessed_series, censuses);
        let is_large = self.is_large;
        let is_swept = |name: &&String| is_large || !catalog.is_read_by_a_pack(name) && !whole.contains(*name);
        for at in due.iter().copied().take_while(|_| Instant::now() < deadline) {
            let area = &mut self.areas[at];
            let matchers = area.region.matchers.clone();
            let names = area.named(surveyor).await?.clone();
            let measured =
                Vec::from_iter(names.iter().filter(|name| catalog.is_measured(name, &names, surveyor.config)));
            let unknown = Vec::from_iter(measured.iter().copied().filter(|name| !self.kinds.contains_key(*name)));
            self.kinds.extend(surveyor.kinds(&unknown, &names, &matchers, &self.abilities).await?);
            let swept = Vec::from_iter(measured.into_iter().filter(is_swept).map(|name| (name, self.kinds[name])));
            let sweep = surveyor.sweep(&swept, &matchers, catalog, is_large).await?;
            area.take_in(sweep.moves, surveyor.at);
            area.refused = sweep.refused;
        }
        Ok(!due.is_empty())
    }

    pub(super) fn parts(&self) -> Vec<Part<'_>> {
        let mut parts = Vec::new();
        for (at, share) in &self.scope.shares {
            let Area { region, census: Some(census), .. } = &self.areas[*at] else { continue };
            let narrowings = match share {
                Share::All => vec![String::new()],
                Share::Targets(targets) => Target::matchers(targets),
            };
            parts.extend(
                narrowings.iter().map(|own| Part { matchers: all_of([own.as_str(), &region.matchers]), census }),
            );
        }
        parts
    }

    /// Each series that moved, with the matchers of its region. Those that moved furthest come first.
    pub(super) fn moves(&self) -> Vec<(&Move, &str)> {
        let all = self.areas.iter().flat_map(|area| area.moves.iter().map(|found| (found, &*area.region.matchers)));
        let mut moves = Vec::from_iter(all);
        moves.sort_by(|(a, _), (b, _)| b.size.total_cmp(&a.size));
        moves
    }

    /// A line on each thing that was not seen, and could show a fault.
    pub(super) fn blind_spots(&self, catalog: &Catalog, max_series: usize) -> Vec<String> {
        let mut lines = Vec::new();
        if !self.scope.left_out.is_empty() {
            let names = some_of(&Vec::from_iter(self.scope.left_out.iter().cloned()), 5);
            lines.push(format!(
                "the series of {names} moved or alert, and were not fetched, since they would pass max_series, which is {max_series}. Raise it, or narrow the selector"
            ));
        }
        let unswept = self.areas.iter().filter(|area| area.swept_at.is_none());
        let unswept = Vec::from_iter(unswept.map(|area| format!("{{{}}}", area.region.matchers)));
        if !unswept.is_empty() {
            lines.push(format!(
                "there was no time to look at {}. Raise `timeout`, or narrow the selector",
                some_of(&unswept, 3)
            ));
        }
        let refused = self.areas.iter().flat_map(|area| &area.refused);
        let refused: BTreeMap<&String, &String> =
            refused.filter(|(name, _)| catalog.could_show_a_fault(name)).map(|(name, why)| (name, why)).collect();
        if let Some((name, why)) = refused.first_key_value() {
            lines.push(format!(
                "the server would not compare {}, such as {name}: {why}",
                counted(refused.len(), "metric")
            ));
        }
        let censuses = self.areas.iter().filter_map(|area| area.census.as_ref());
        lines.extend(censuses.flat_map(|census| census.failures.iter().cloned()).take(5));
        lines
    }

    /// Whether some series that packs could read are only swept.
    pub(super) fn is_read_in_part(&self) -> bool {
        self.scope.shares.values().filter(|share| **share == Share::All).count() < self.areas.len()
    }
}

impl Area {
    async fn named(&mut self, surveyor: &Surveyor<'_>) -> Result<&BTreeSet<String>, ApiError> {
        let names = match self.names.take() {
            Some(names) => names,
            None => surveyor.values("__name__", &self.region.matchers).await?,
        };
        Ok(self.names.insert(names))
    }

    async fn listed(&mut self, surveyor: &Surveyor<'_>, catalog: &Catalog) -> Result<&Census, ApiError> {
        let census = match self.census.take() {
            Some(census) => census,
            None => {
                let matchers = self.region.matchers.clone();
                surveyor.census(&matchers, self.named(surveyor).await?, catalog).await?
            }
        };
        Ok(self.census.insert(census))
    }

    fn take_in(&mut self, moves: Vec<Move>, now: i64) {
        let again: BTreeSet<_> = moves.iter().map(|found| (&found.metric, &found.labels)).collect();
        let is_remembered = |old: &Move| (0..REMEMBERED).contains(&(now - old.found_at));
        self.moves.retain(|old| is_remembered(old) && !again.contains(&(&old.metric, &old.labels)));
        self.moves.extend(moves);
        self.swept_at = Some(now);
    }
}
