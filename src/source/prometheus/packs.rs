//! The built-in query packs, and the user's own queries.

use std::{collections::BTreeSet, sync::LazyLock};

use include_dir::{Dir, include_dir};
use regex::Regex;
use serde::Deserialize;

use crate::config::{Config, PromQuery, PrometheusConfig};

static FILES: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/config/packs");

/// The name of the pack that the user's queries form.
pub(super) const OWN: &str = "your queries";

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(super) struct Pack {
    #[serde(skip)]
    pub(super) name: String,
    /// These three stand for each query that has none of its own.
    component: Vec<String>,
    caller: Vec<String>,
    member: Vec<String>,
    #[serde(rename = "query")]
    pub(super) queries: Vec<PromQuery>,
}

impl Pack {
    fn filled_in(mut self) -> Self {
        for query in &mut self.queries {
            for (own, shared) in [
                (&mut query.component, &self.component),
                (&mut query.caller, &self.caller),
                (&mut query.member, &self.member),
            ] {
                if own.is_empty() {
                    own.clone_from(shared);
                }
            }
            query.promql = query.promql.lines().map(str::trim).collect::<Vec<_>>().join(" ");
        }
        self
    }
}

static BUILT_IN: LazyLock<Vec<Pack>> = LazyLock::new(|| {
    let pack = |file: &include_dir::File<'_>| {
        let name = file.path().with_extension("").display().to_string();
        Pack { name, ..toml::from_str(file.contents_utf8().unwrap_or_default()).expect("valid built-in pack") }
            .filled_in()
    };
    FILES.files().map(pack).collect()
});

/// The packs that the config allows, or what is wrong with its list.
pub(super) fn allowed(server: &PrometheusConfig, config: &Config) -> Result<Vec<Pack>, String> {
    let names: Vec<&str> = BUILT_IN.iter().map(|pack| pack.name.as_str()).collect();
    if let Some(unknown) = server.packs.iter().flatten().find(|name| !names.contains(&name.as_str())) {
        return Err(format!("there is no pack `{unknown}`. The packs are {}", names.join(", ")));
    }
    let member = vec!["pod".into(), "instance".into()];
    let own = Pack {
        name: OWN.into(),
        component: config.component_labels.clone(),
        member,
        queries: server.queries.clone(),
        ..Pack::default()
    };
    let built_in =
        BUILT_IN.iter().filter(|pack| server.packs.as_ref().is_none_or(|wanted| wanted.contains(&pack.name)));
    Ok([own.filled_in()].into_iter().chain(built_in.cloned()).collect())
}

/// The metrics that a query reads. Only those written with braces are found, as they are in every pack.
pub(super) fn metrics(query: &PromQuery) -> BTreeSet<&str> {
    static METRIC: LazyLock<Regex> = LazyLock::new(|| Regex::new(r"(?-u)([a-zA-Z_:][\w:]*)\{").expect("valid regex"));
    METRIC.captures_iter(&query.promql).filter_map(|found| Some(found.get(1)?.as_str())).collect()
}
