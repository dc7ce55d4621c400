//! Times the engine beside Julia, with the facts in memory and nothing inferred.

use std::path::Path;
use std::rc::Rc;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, anyhow};

use crate::explore::on_engine_thread;
use crate::infer::Analysis;
use crate::julia::{self, Options};
use crate::lattice::{Layers, Switch};
use crate::opt::Optimizations;
use crate::types::{Module, Ty, Val, Value};
use crate::world::{Global, World};

const RUNS: usize = 30;

/// `program` times Julia, and leaves pairs of a signature and microseconds in `MEASURED`.
pub fn inference(program: &Path) -> Result<()> {
    let options = Options {
        program: Some(program.to_owned()),
        timeout: Duration::from_secs(600),
        ..Options::default()
    };
    let work = move || {
        let world = Rc::new(World::new(Rc::new(julia::start(&options, &Default::default())?)));
        let Some(Global::Constant(measured)) =
            world.global(Module::MAIN, world.types.sym("MEASURED"))
        else {
            return Err(anyhow!("the program leaves no `MEASURED`"));
        };
        println!(
            "{:>9} {:>9} {:>9} {:>10}  signature",
            "Julia ms", "rlyeh ms", "+alias ms", "alias adds"
        );
        items(&world, measured).iter().try_for_each(|&pair| {
            print_row(&world, items(&world, pair)).context("a call could not be timed")
        })
    };
    on_engine_thread(work)?.join().map_err(|_| anyhow!("the engine panicked"))?
}

fn items(world: &World, val: Val) -> &[Val] {
    match world.types.value(val) {
        Value::Svec(items) => items,
        _ => &[],
    }
}

fn print_row(world: &Rc<World>, pair: &[Val]) -> Option<()> {
    let signature = world.types.as_type(*pair.first()?)?;
    let julia = world.types.as_int(*pair.get(1)?)? as f64 / 1e3;
    // Taking turns spreads the machine's noise over both. The first turn fetches the facts.
    let mut least = [f64::INFINITY; 2];
    for _ in 0..RUNS {
        for (least, layers) in
            least.iter_mut().zip([Layers::julia(), Layers::julia().with(Switch::Alias)])
        {
            *least = least.min(milliseconds(world, signature, layers)?);
        }
    }
    let [plain, alias] = least;
    println!(
        "{julia:9.1} {plain:9.1} {alias:9.1} {:9.1}%  {}",
        100.0 * (alias / plain - 1.0),
        world.types.show(signature)
    );
    Some(())
}

fn milliseconds(world: &Rc<World>, signature: Ty, layers: Layers) -> Option<f64> {
    let matches = world.matches(signature, 1).ok()?;
    let start = Instant::now();
    let analysis = Analysis::new(world.clone(), layers, Default::default());
    analysis.infer(matches.found.first()?, &Optimizations::default()).ok()?;
    Some(start.elapsed().as_secs_f64() * 1e3)
}
