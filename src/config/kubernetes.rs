//! The `[kubernetes]` and `[[mute]]` tables.

use std::path::PathBuf;

use serde::Deserialize;

use crate::record::cluster::ObjectName;

#[derive(Clone, Debug, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
pub(crate) struct KubernetesConfig {
    /// The kubeconfig. By default, `KUBECONFIG`, `~/.kube/config` or the account of the pod that forkdx runs in.
    pub(crate) kubeconfig: Option<PathBuf>,
    /// The kubeconfig's context. By default, the current one.
    pub(crate) context: Option<String>,
    /// The namespaces to read. By default, all.
    #[serde(alias = "namespaces", deserialize_with = "super::one_or_more")]
    pub(crate) namespace: Vec<String>,
    /// Whether to read custom resources too.
    pub(crate) custom_resources: bool,
    /// Seconds that one request may take.
    pub(crate) timeout: f64,
}

impl Default for KubernetesConfig {
    fn default() -> Self {
        Self { kubeconfig: None, context: None, namespace: Vec::new(), custom_resources: true, timeout: 30.0 }
    }
}

impl KubernetesConfig {
    pub(crate) fn check(&self) -> Result<(), &'static str> {
        let is_name = |name: &String| {
            !name.is_empty()
                && name.bytes().all(|byte| byte.is_ascii_lowercase() || byte.is_ascii_digit() || byte == b'-')
        };
        if !self.namespace.iter().all(is_name) {
            return Err("needs a `namespace` of small letters, digits and dashes");
        }
        if !(0.001..=3600.0).contains(&self.timeout) {
            return Err("needs a `timeout` between 0.001 and 3600 seconds");
        }
        Ok(())
    }
}

/// Known faults of cluster objects. Every key that it has must match, and a final `*` matches any ending.
#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Mute {
    /// The object's namespace. In each of these keys, a final `*` matches any ending.
    namespace: Option<String>,
    /// The object's kind, such as `Deployment`.
    kind: Option<String>,
    /// The object's name.
    name: Option<String>,
    /// The reason of the fault, such as `ImagePullBackOff`.
    reason: Option<String>,
}

impl Mute {
    pub(crate) fn covers(&self, object: &ObjectName, reason: &str) -> bool {
        fits(&self.namespace, &object.namespace)
            && fits(&self.kind, &object.kind)
            && fits(&self.name, &object.name)
            && fits(&self.reason, reason)
    }
}

/// No pattern fits everything.
fn fits(pattern: &Option<String>, text: &str) -> bool {
    let Some(pattern) = pattern.as_deref().map(str::to_lowercase) else { return true };
    let text = text.to_lowercase();
    match pattern.strip_suffix('*') {
        Some(start) => text.starts_with(start),
        None => text == pattern,
    }
}

/// Whether the name of a container's variable or flag says that its value is a host.
pub(crate) fn names_a_host(name: &str) -> bool {
    const HOST_WORDS: [&str; 6] = ["host", "hostname", "addr", "address", "server", "endpoint"];
    super::words(name).rsplit(' ').next().is_some_and(|last| HOST_WORDS.contains(&last))
}
