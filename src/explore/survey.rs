//! The values of one frame with each layer off and on, which takes an inference for each.

use anyhow::Result;

use super::{Explorer, Query, Reading, Stage};
use crate::lattice::{Layers, Switch};
use crate::tree::Lister;

/// A frame's typed statements under one set of layers; `None` if it is not reached under them.
type Readings = Option<Vec<Reading>>;

#[derive(Debug)]
pub struct LayerComparison {
    layers: Layers,
    /// Under no layers, the page's own, and each set that is one key away from those.
    sets: Vec<(Layers, Readings)>,
}

impl LayerComparison {
    /// A typed statement under the page's layers.
    pub fn now(&self, at: usize) -> Option<&Reading> {
        self.under(self.layers, at)
    }

    pub fn bare(&self, at: usize) -> Option<&Reading> {
        self.under(Layers::NONE, at)
    }

    /// Also without the layers that need this one.
    pub fn without(&self, layer: Switch, at: usize) -> Option<&Reading> {
        self.under(self.layers.without(layer), at)
    }

    /// Also with the layers that this one needs.
    pub fn with(&self, layer: Switch, at: usize) -> Option<&Reading> {
        self.under(self.layers.with(layer), at)
    }

    fn under(&self, layers: Layers, at: usize) -> Option<&Reading> {
        self.sets.iter().find(|set| set.0 == layers)?.1.as_ref()?.get(at)
    }
}

impl Explorer {
    pub fn survey(&mut self, query: &Query) -> Result<LayerComparison> {
        let layers = query.layers;
        let toggles = Switch::all().map(|layer| layers.toggled(layer));
        self.guarded(|explorer| {
            let mut sets = Vec::new();
            for set in [layers, Layers::NONE].into_iter().chain(toggles) {
                if let Some(paste) = &explorer.paste {
                    sets.push((set, Some(paste.readings(query, set)?)));
                    continue;
                }
                let readings = explorer.reach(query, set)?.map(|reached| {
                    Lister::new(&reached.place.tree, reached.place.frame, Stage::Typed).readings()
                });
                sets.push((set, readings));
            }
            Ok(LayerComparison { layers, sets })
        })
    }
}
