use serde::Serialize;

/// What a report comes to. They are in order from the worst, so the status of several reports is their `min`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "lowercase")]
pub enum Status {
    /// There is an error: it is refused, crashes, or never finishes.
    Fails,
    /// Some of it waits, or may: the cluster is busy, only some containers run, or it rests on an order or a tie.
    Waits,
    /// No error was found, but something that bears on the verdict was not read or not counted.
    Unknown,
    /// Nothing is wrong with it in itself, and it was not judged on a cluster.
    Valid,
    /// All that it asks for was counted, and it fits together.
    Fits,
}
