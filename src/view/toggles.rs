//! What the user has chosen to see of a listing.

use strum::{EnumString, IntoStaticStr, VariantArray};

/// In snake case, each is also the name of its setting.
#[derive(Clone, Copy, PartialEq, Eq, Debug, EnumString, IntoStaticStr, VariantArray)]
#[strum(serialize_all = "snake_case")]
pub enum Toggle {
    Warnings,
    HideStable,
    DebugInfo,
    Remarks,
    Effects,
    Exceptions,
    Costs,
    Types,
    Highlighting,
    SourcePane,
    LongTypes,
    EveryStatement,
    EveryType,
}

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub struct Toggles(u16);

impl Default for Toggles {
    fn default() -> Self {
        use Toggle::*;
        let on = [Warnings, Remarks, Types, Highlighting, SourcePane];
        on.into_iter().fold(Self(0), |toggles, toggle| toggles.with(toggle, true))
    }
}

impl Toggles {
    pub fn has(self, toggle: Toggle) -> bool {
        self.0 & 1 << toggle as u16 != 0
    }

    pub fn with(self, toggle: Toggle, is_on: bool) -> Self {
        Self(self.0 & !(1 << toggle as u16) | u16::from(is_on) << toggle as u16)
    }
}
