//! Which objects hold which. It only ever grows.

use super::objects::{Objects, SITES};

pub struct Store {
    /// What the objects of each site hold.
    holds: [Objects; SITES],
    /// What has been stored in any object after that was made.
    pub assigned: Objects,
    /// What has been stored in old objects, and in which.
    pub stored: Objects,
    pub stored_into: Objects,
    /// What an exception may hold, which any code in a handler can ask the runtime for.
    pub thrown: Objects,
    /// The objects whose addresses have been taken. A pointer that is not followed may lead to them.
    pub addressed: Objects,
    pub has_grown: bool,
}

impl Store {
    pub const EMPTY: Store = Store {
        holds: [Objects::NONE; SITES],
        assigned: Objects::NONE,
        stored: Objects::NONE,
        stored_into: Objects::NONE,
        thrown: Objects::NONE,
        addressed: Objects::NONE,
        has_grown: false,
    };

    /// What these objects may hold.
    pub fn load(&self, holders: Objects) -> Objects {
        let stored = if holders.meets(Objects::OLD) { self.stored } else { Objects::NONE };
        holders.sites().fold(holders.behind() | stored, |all, site| all | self.holds[site])
    }

    /// These objects, and all that they lead to.
    pub fn reach(&self, mut objects: Objects) -> Objects {
        while objects.grow(self.load(objects)) {}
        objects
    }

    /// What code can get at without being given it.
    pub fn elsewhere(&self) -> Objects {
        self.reach(self.thrown | (self.addressed & Objects::NEW) | Objects::ELSEWHERE)
    }

    /// Gives new objects what they start out with.
    pub fn fill(&mut self, holders: Objects, objects: Objects) {
        for site in holders.sites() {
            self.has_grown |= self.holds[site].grow(objects);
        }
    }

    pub fn put(&mut self, holders: Objects, objects: Objects) {
        self.fill(holders, objects);
        self.assigned |= objects;
        if holders.meets(Objects::OLD) && objects != Objects::NONE {
            self.has_grown |= self.stored.grow(objects);
            self.stored_into |= holders & Objects::OLD;
        }
    }

    pub fn take_address(&mut self, objects: Objects) -> Objects {
        self.has_grown |= self.addressed.grow(objects);
        objects
    }

    /// Hands objects to unseen code, which may link all that it reaches in any way.
    pub fn expose(&mut self, objects: Objects) -> Objects {
        let all = self.reach(objects) | self.elsewhere();
        self.put(all, all);
        all
    }
}
