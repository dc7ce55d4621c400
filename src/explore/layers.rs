//! The values of one frame with each layer off and on, which takes an inference for each.

use anyhow::Result;

use super::{Inquiry, Program, Query};
use crate::lattice::{Layers, Switch};
use crate::listing::Reading;
use crate::paste::Paste;

#[derive(Debug)]
pub struct CompareLayers(pub Query);

/// A frame's typed statements under one set of layers; `None` if it is not reached under them.
type Readings = Option<Vec<Reading>>;

#[derive(Debug)]
pub struct LayerComparison {
    layers: Layers,
    /// Under no layers, the page's own, and each set that toggles one of those.
    sets: Vec<(Layers, Readings)>,
}

impl LayerComparison {
    fn around(layers: Layers, mut read: impl FnMut(Layers) -> Result<Readings>) -> Result<Self> {
        let toggles = Switch::all().map(|layer| layers.toggled(layer));
        let sets = [layers, Layers::NONE].into_iter().chain(toggles);
        Ok(Self { layers, sets: sets.map(|set| Ok((set, read(set)?))).collect::<Result<_>>()? })
    }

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

impl Inquiry for CompareLayers {
    type Answer = LayerComparison;

    fn of_program(self, Program { trees, .. }: &mut Program) -> Result<LayerComparison> {
        LayerComparison::around(self.0.layers, |layers| {
            let frame = self.0.frame_under(layers, trees)?;
            Ok(frame.map(|at| at.tree.lister(at.id).readings()))
        })
    }

    fn of_paste(self, paste: &Paste) -> Result<LayerComparison> {
        let listing = self.0.listing(paste)?;
        LayerComparison::around(self.0.layers, |layers| paste.readings(listing, layers).map(Some))
    }
}
