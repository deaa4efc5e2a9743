#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| forkdx_fuzz::diagnose(
    &["alert.json", "changes.csv", "topology.csv"],
    bytes
));
