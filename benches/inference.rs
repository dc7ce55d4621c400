//! `cargo bench --features benchmarks`; see docs/agreement.md.

fn main() -> anyhow::Result<()> {
    rlyeh::benchmark::inference(
        concat!(env!("CARGO_MANIFEST_DIR"), "/benches/inference.jl").as_ref(),
    )
}
