//! Takes what may be a secret out of a cluster's objects, as soon as they are read.
//!
//! No name or shape tells every secret in a container's settings, so only what a diagnosis uses is kept. Lifecycle
//! hooks, and the commands and headers of probes, are not read at all.

mod addresses;
mod messages;
mod settings;
mod variants;

use self::variants::Variants;
use crate::{
    config::{MASK, Redactor},
    record::cluster::{Cluster, Container, Meta, PodSpec},
};

pub(super) fn mask(cluster: &mut Cluster, redactor: &Redactor) {
    let mut variants = Variants::default();
    for pod in &mut cluster.pods {
        mask_pod(&pod.metadata.namespace.clone(), &mut pod.metadata, &mut pod.spec, &mut variants, redactor);
    }
    let planned = cluster.controllers.iter_mut().map(|own| (&mut own.metadata, &mut own.spec.template));
    let past = cluster.revisions.iter_mut().map(|own| (&mut own.metadata, &mut own.spec.data.spec.template));
    for (owner, template) in planned.chain(past) {
        owner.annotations.retain(|name, _| !is_checksum(name));
        mask_pod(&owner.namespace, &mut template.metadata, &mut template.spec, &mut variants, redactor);
    }
    messages::mask(cluster, redactor);
}

/// A chart may put the hash of a Secret in an annotation, and a short password can be guessed from its hash.
fn is_checksum(annotation: &str) -> bool {
    annotation.contains("checksum")
}

fn mask_pod(namespace: &str, metadata: &mut Meta, spec: &mut PodSpec, variants: &mut Variants, redactor: &Redactor) {
    for (name, hash) in metadata.annotations.iter_mut().filter(|(name, _)| is_checksum(name)) {
        *hash = format!("{MASK} {}", variants.number([namespace, "", name], hash, 0));
    }
    for container in spec.init_containers.iter_mut().chain(&mut spec.containers) {
        mask_env(namespace, container, variants, redactor);
        mask_command(namespace, container, variants, redactor);
        mask_probes(container, redactor);
    }
}

fn mask_env(namespace: &str, container: &mut Container, variants: &mut Variants, redactor: &Redactor) {
    for variable in &mut container.env {
        let kept = settings::value(&variable.name, &variable.value.0, redactor);
        if kept != variable.value.0 || kept.contains(MASK) {
            let place = [namespace, &container.name, &variable.name];
            variable.variant = variants.number(place, &variable.value.0, variable.variant);
        }
        variable.value.0 = kept;
    }
}

fn mask_command(namespace: &str, container: &mut Container, variants: &mut Variants, redactor: &Redactor) {
    let whole = container.command_line();
    settings::mask_command(&mut container.command, &mut container.args, redactor);
    if container.command_line().contains(MASK) {
        let place = [namespace, &container.name, ""];
        container.command_variant = variants.number(place, &whole, container.command_variant);
    }
}

fn mask_probes(container: &mut Container, redactor: &Redactor) {
    let probes = [&mut container.liveness_probe, &mut container.readiness_probe, &mut container.startup_probe];
    for probe in probes.into_iter().flatten() {
        for target in [&mut probe.http_get, &mut probe.tcp_socket, &mut probe.grpc].into_iter().flatten() {
            target.path = settings::probe_path(&target.path, redactor);
        }
    }
}
