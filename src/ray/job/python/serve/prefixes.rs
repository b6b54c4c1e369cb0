//! The route prefixes of applications, of which Serve lets no two have the same.

use crate::ray::job::plan::Prefix;
use crate::ray::job::python::Ray;
use crate::report::wording::Quoted;
use crate::syntax::python::{Call, Evaluated, Place};

impl Prefix {
    /// The one that a call of `serve.run` asks for, unless it asks for none.
    pub fn of(call: &Call, is_certain: bool) -> Option<Self> {
        let path = match call.argument(3, "route_prefix") {
            Some(prefix) if prefix.is_none() => return None,
            Some(prefix) => prefix.as_str(),
            None => call.spread.is_none().then_some("/"),
        };
        Some(Self { path: path.map(str::to_owned), is_certain })
    }
}

impl Ray<'_> {
    /// Serve refuses a prefix that an application of another name has.
    pub(super) fn claim_prefix(&self, prefix: &Prefix, name: &str, place: Place) -> Evaluated<()> {
        let others: Vec<(String, Prefix)> = (self.plan().applications.iter())
            .filter(|(owner, _)| *owner != name)
            .filter_map(|(owner, served)| Some((owner.clone(), served.prefix.clone()?)))
            .collect();
        for (owner, other) in &others {
            match (&prefix.path, &other.path) {
                (Some(path), Some(taken)) if path != taken => {}
                (Some(path), Some(_)) if prefix.is_certain && other.is_certain => {
                    let (owner, path) = (Quoted(owner), Quoted(path));
                    let message =
                        format!("The application {owner} has the route prefix {path}, so Serve refuses another.");
                    let help = "Give each application a route_prefix of its own, or None if it takes no HTTP requests.";
                    return self.refuse_as(&["RayServeException", "RayTaskError", "RayError"], place, message, help);
                }
                _ => {
                    self.leave_unmodelled("Another application may have this route prefix, which Serve refuses.", place)
                }
            }
        }
        Ok(())
    }
}
