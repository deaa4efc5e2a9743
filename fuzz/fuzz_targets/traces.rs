#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| forkdx_fuzz::diagnose(&["traces.csv", "traces.json"], bytes));
