use super::{Problem, Status};

/// More would cost memory and tell nobody anything.
pub const MOST_PROBLEMS: usize = 100_000;

/// Collects problems. Past the limit they still count towards the status, but are not listed.
#[derive(Clone, Default)]
pub struct Problems {
    listed: Vec<Problem>,
    unlisted: usize,
    errors: usize,
    worst: Option<Status>,
}

impl Problems {
    pub fn push(&mut self, problem: Problem) {
        self.count(&problem);
        if self.listed.len() < MOST_PROBLEMS {
            self.listed.push(problem);
        } else {
            self.unlisted += 1;
        }
    }

    /// Counts a problem that one of the listed ones already stands for.
    pub fn count(&mut self, problem: &Problem) {
        let status = problem.status();
        self.errors += usize::from(status == Status::Fails);
        self.worst = Some(self.status().min(status));
    }

    pub fn append(&mut self, other: Self) {
        self.worst = Some(self.status().min(other.status()));
        self.errors += other.errors;
        let room = MOST_PROBLEMS - self.listed.len();
        self.unlisted += other.unlisted + other.listed.len().saturating_sub(room);
        self.listed.extend(other.listed.into_iter().take(room));
    }

    pub fn is_empty(&self) -> bool {
        self.listed.is_empty()
    }

    pub fn errors(&self) -> usize {
        self.errors
    }

    pub fn unlisted(&self) -> usize {
        self.unlisted
    }

    /// The best status that a report with these problems can have.
    pub fn status(&self) -> Status {
        self.worst.unwrap_or(Status::Fits)
    }

    pub fn listed(&self) -> &[Problem] {
        &self.listed
    }

    pub fn into_listed(self) -> Vec<Problem> {
        self.listed
    }
}

impl From<Problem> for Problems {
    fn from(problem: Problem) -> Self {
        let mut problems = Self::default();
        problems.push(problem);
        problems
    }
}
