use serde::{Deserialize, Serialize};

/// How a group's bundles are spread over nodes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "SCREAMING_SNAKE_CASE")]
pub enum Strategy {
    #[default]
    Pack,
    Spread,
    StrictPack,
    StrictSpread,
}

impl Strategy {
    pub const ALL: [Self; 4] = [Self::Pack, Self::Spread, Self::StrictPack, Self::StrictSpread];

    /// Its name in Ray, such as `STRICT_PACK`.
    pub const fn as_str(self) -> &'static str {
        match self {
            Self::Pack => "PACK",
            Self::Spread => "SPREAD",
            Self::StrictPack => "STRICT_PACK",
            Self::StrictSpread => "STRICT_SPREAD",
        }
    }

    pub(in crate::ray) fn meaning(self) -> &'static str {
        match self {
            Self::Pack => "fills one node before the next, and promises neither one node nor several",
            Self::Spread => "uses separate nodes where it can, and shares them where it cannot",
            Self::StrictPack => "puts every bundle on one node",
            Self::StrictSpread => "puts each bundle on a node of its own",
        }
    }

    /// The other strategy that allows the same placements, and what to say if it succeeds.
    pub(in crate::ray) fn sibling(self) -> Option<(Self, &'static str)> {
        match self {
            Self::Pack => Some((Self::Spread, "SPREAD finds it.")),
            Self::Spread => Some((Self::Pack, "PACK finds it.")),
            Self::StrictPack | Self::StrictSpread => None,
        }
    }
}
