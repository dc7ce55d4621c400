//! Counts how often we agree with a live Julia. `--nocapture` shows the figures and the misses.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::rc::Rc;

use crate::types::{Ty, Val, Value};
use crate::world::World;

pub struct Comparison {
    pub world: Rc<World>,
    /// By topic, how many cases agreed and how many there were.
    tallies: RefCell<BTreeMap<&'static str, (u32, u32)>>,
}

impl Comparison {
    /// Loads `program`, and gives the items of the `svec` that `question` evaluates to.
    pub fn ask(program: &str, question: &str) -> (Self, Vec<Val>) {
        let world = Rc::new(super::live(&format!("{program}\nconst ANSWERS = {question}")));
        let answers = super::svec(&world, "ANSWERS");
        (Self { world, tallies: Default::default() }, answers)
    }

    pub fn items(&self, val: Val) -> &[Val] {
        match self.world.types.value(val) {
            Value::Svec(items) => items,
            other => panic!("{other:?} is no list"),
        }
    }

    pub fn record<const N: usize>(&self, val: Val) -> [Val; N] {
        self.items(val).try_into().unwrap()
    }

    pub fn ty(&self, val: Val) -> Ty {
        self.world.types.value_param(val)
    }

    pub fn check(&self, topic: &'static str, agrees: bool, shown: &[Ty]) {
        let mut tallies = self.tallies.borrow_mut();
        let (agreed, total) = tallies.entry(topic).or_default();
        *agreed += u32::from(agrees);
        *total += 1;
        if !agrees && *total - *agreed <= 40 {
            println!("miss in {topic}:");
            shown.iter().for_each(|&ty| println!("    {}", self.world.types.show(ty)));
        }
    }

    /// Each topic needs at least this many cases, and this percentage of them right.
    pub fn require(&self, needs: &[(&str, u32, f64)]) {
        assert_eq!(self.world.facts.failure(), None);
        let tallies = self.tallies.borrow();
        let share = |(agreed, total): (u32, u32)| 100.0 * f64::from(agreed) / f64::from(total);
        for (topic, &tally) in tallies.iter() {
            println!("{topic}: {} of {} ({:.2}%)", tally.0, tally.1, share(tally));
        }
        for &(topic, cases, percentage) in needs {
            assert!(tallies[topic].1 >= cases && share(tallies[topic]) >= percentage, "{topic}");
        }
    }
}
