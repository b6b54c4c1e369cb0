//! The applications on Serve, which outlive the programs that deploy them.

use super::{Plan, WorkId};

#[derive(Clone)]
pub struct Prefix {
    /// `None` if it is not known.
    pub path: Option<String>,
    /// Whether its application surely runs, under a name that is known.
    pub is_certain: bool,
}

#[derive(Clone)]
pub struct Served {
    /// All that ends with it.
    pub work: Vec<WorkId>,
    pub prefix: Option<Prefix>,
}

impl Plan {
    /// Notes that the lasting work since `first` belongs to the application of this name.
    pub fn add_to_application(&mut self, name: &str, first: WorkId) -> &mut Served {
        let served = self.applications.entry(name.to_owned()).or_insert(Served { work: vec![], prefix: None });
        served.work.extend(self.alive.range(first..));
        self.detached.extend(self.alive.range(first..));
        served
    }

    pub fn end_application(&mut self, name: &str) {
        if let Some(served) = self.applications.shift_remove(name) {
            self.kill_all(served.work);
        }
    }

    pub fn end_all_applications(&mut self) {
        let all = std::mem::take(&mut self.applications);
        self.kill_all(all.into_values().flat_map(|served| served.work));
    }

    /// Notes that any application may have ended, and so given up its prefix.
    pub fn doubt_prefixes(&mut self) {
        for prefix in self.applications.values_mut().filter_map(|served| served.prefix.as_mut()) {
            prefix.is_certain = false;
        }
    }
}
