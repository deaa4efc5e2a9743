//! Rebuilds the crate when a document is added to a folder that it embeds.

fn main() {
    println!("cargo::rerun-if-changed=runbooks");
    println!("cargo::rerun-if-changed=corpus/incidents");
    println!("cargo::rerun-if-changed=config/packs");
    println!("cargo::rerun-if-changed=corpus/notes");
}
