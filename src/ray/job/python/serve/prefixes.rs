//! The route prefixes of applications, of which Serve lets no two have the same.

use super::Instance;
use crate::ray::job::python::Ray;
use crate::report::wording::Quoted;
use crate::syntax::python::{Call, Evaluated, Place};

pub struct Prefix {
    /// `None` if it is not known.
    path: Option<String>,
    /// Whether its application surely runs, under a name that is known.
    is_certain: bool,
}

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

impl Instance {
    /// Notes that any application may have ended, and so given up its prefix.
    pub fn doubt_prefixes(&mut self) {
        for prefix in self.deployed.values_mut().filter_map(|deployed| deployed.prefix.as_mut()) {
            prefix.is_certain = false;
        }
    }
}

impl Ray<'_> {
    /// Serve refuses a prefix that an application of another name has.
    pub(super) fn claim_prefix(&self, prefix: &Prefix, name: &str, place: Place) -> Evaluated<()> {
        let serve = self.serve.borrow();
        for (owner, deployed) in serve.deployed.iter().filter(|(owner, _)| *owner != name) {
            let Some(other) = &deployed.prefix else { continue };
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
