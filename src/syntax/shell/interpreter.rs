//! Follows a script's statements. Where the way is only decided at run time, it takes each way and merges the results.

use super::ast::{Block, Join, Kind, Statement, Template};
use super::parse::is_name;
use super::pattern::matches_pattern;
use super::variables::{ARGUMENTS, DIRECTORY, Variable, Variables, merge};
use super::word::{Binding, Origin, Word};
use super::{Command, Input, Inputs, Script, Unread};
use crate::tape::Span;
use indexmap::IndexMap;
use rustc_hash::{FxHashMap, FxHashSet};
use std::collections::BTreeMap;
use std::rc::Rc;

const MAX_STEPS: usize = 1_000_000;
const MAX_DEPTH: usize = 100;

/// How a command ends.
#[derive(Clone, Copy, PartialEq)]
pub enum Status {
    Success,
    Failure,
    /// A program that is run for its work. It is taken to succeed, unless the script asks with `if` or `||`.
    Worked,
    Unknown,
}

impl From<Option<bool>> for Status {
    fn from(truth: Option<bool>) -> Self {
        truth.map_or(Self::Unknown, |truth| if truth { Self::Success } else { Self::Failure })
    }
}

impl Status {
    fn truth(self) -> Option<bool> {
        matches!(self, Self::Success | Self::Failure).then_some(self == Self::Success)
    }
}

/// What keeps the next statement from running.
#[derive(Clone, Copy, PartialEq)]
pub enum Jump {
    Continue,
    Break,
    Return(Status),
    Exit,
    /// An `exit` that reports a failure. A way that ends so is a guard, and puts the rest in no doubt.
    Abort,
    OverBudget,
}

pub type Flow<T = Status> = Result<T, Jump>;

/// What some names stood for before they were given other values for a while.
pub type Hidden = Vec<(String, Option<Variable>)>;

/// A jump that may or may not have been taken.
struct Escape {
    jump: Jump,
    condition: Span,
    variables: Variables,
}

#[derive(Default)]
pub struct Interpreter<'a> {
    pub given: Inputs<'a>,
    pub variables: Variables,
    pub functions: FxHashMap<String, Rc<Statement>>,
    /// For each function that is running, what its local variables hide.
    pub frames: Vec<Hidden>,
    /// The variables that the enclosing conditions have looked at.
    pub tested: Vec<Rc<Binding>>,
    pub inputs: IndexMap<String, Option<String>>,
    pub written: IndexMap<String, Word>,
    pub unread: Vec<Unread>,
    /// The text that is being run was put together at run time, so its spans do not hold its words.
    pub is_generated: bool,
    /// Code that was not read may have set a variable that is not given.
    pub has_unread_variables: bool,
    /// What `trap` has set to run at the end.
    pub last_words: Option<Word>,
    /// The variables that `declare -i` has made integers.
    pub integers: FxHashSet<String>,
    /// `set -a`
    pub exports_all: bool,
    pub commands: Vec<Command>,
    pub in_background: bool,
    condition: Option<Span>,
    escapes: Vec<Escape>,
    steps: usize,
    depth: usize,
    current: Span,
}

pub fn follow(block: &Block, given: Inputs, inherited: &BTreeMap<String, Word>, args: Vec<Word>) -> Script {
    let mut shell = Interpreter { given, ..Interpreter::default() };
    let exported = |(name, value): (&String, &Word)| (name.clone(), Variable::exported(name, value.inherited()));
    shell.variables.extend(inherited.iter().map(exported));
    shell.variables.insert(ARGUMENTS.into(), Variable::new(ARGUMENTS, args));
    let mut flow = shell.block(block);
    if let Some(code) = shell.last_words.take().filter(|_| flow != Err(Jump::OverBudget)) {
        shell.escapes.clear();
        flow = shell.evaluate(&code);
    }
    if flow == Err(Jump::OverBudget) {
        let reason = "The script takes too many steps, or calls itself too deeply, to be followed past here.";
        shell.leave_unread(shell.current, reason);
    }
    let mut runs = FxHashMap::<u32, usize>::default();
    for command in &shell.commands {
        *runs.entry(command.span.start).or_default() += 1;
    }
    for command in &mut shell.commands {
        let is_repeated = runs.get(&command.span.start) > Some(&1);
        command.words.iter_mut().for_each(|word| word.is_repeated = is_repeated);
    }
    shell.unread.dedup();
    let inputs = shell.inputs.into_iter().map(|(name, value)| Input { name, value }).collect();
    Script { commands: shell.commands, inputs, written: shell.written.into_iter().collect(), unread: shell.unread }
}

impl Interpreter<'_> {
    pub fn spend(&mut self, steps: usize) -> Flow<()> {
        self.steps = self.steps.saturating_add(steps);
        if self.steps > MAX_STEPS { Err(Jump::OverBudget) } else { Ok(()) }
    }

    pub fn nested<T>(&mut self, run: impl FnOnce(&mut Self) -> Flow<T>) -> Flow<T> {
        self.descend()?;
        let flow = run(self);
        self.ascend();
        flow
    }

    pub fn descend(&mut self) -> Flow<()> {
        self.depth += 1;
        self.spend(if self.depth <= MAX_DEPTH { 1 } else { MAX_STEPS })
    }

    pub fn ascend(&mut self) {
        self.depth -= 1;
    }

    /// What decides, at run time, whether the statement at hand runs.
    pub fn doubt(&self) -> Option<Span> {
        self.condition.or(self.escapes.last().map(|escape| escape.condition))
    }

    pub fn leave_unread(&mut self, span: Span, reason: &'static str) {
        self.unread.push(Unread { span, reason });
    }

    /// Notes that code which was not read may have set any variable.
    pub fn forget_variables(&mut self, span: Span) -> Flow<()> {
        self.spend(self.variables.len())?;
        self.has_unread_variables = true;
        for (name, variable) in self.variables.iter_mut().filter(|(name, _)| is_name(name) && *name != "IFS") {
            if variable.elements.iter().all(|word| word.text().is_some()) {
                let origin = if variable.elements.len() == 1 { Origin::Unknown } else { Origin::UnknownWords };
                variable.elements = [Word::of(name, origin, span)].into();
            }
        }
        Ok(())
    }

    fn snapshot(&mut self) -> Flow<Variables> {
        self.spend(self.variables.len())?;
        Ok(self.variables.clone())
    }

    pub fn block(&mut self, block: &[Statement]) -> Flow {
        block.iter().try_fold(Status::Success, |_, statement| self.statement(statement))
    }

    pub fn statement(&mut self, statement: &Statement) -> Flow {
        self.current = statement.span;
        let tested = self.tested.len();
        let flow = self.nested(|shell| shell.dispatch(statement));
        self.tested.truncate(tested);
        flow
    }

    /// As `statement`, but what it tests stays in `tested` for the statements that it decides on.
    fn decide(&mut self, condition: &Statement) -> Flow {
        self.nested(|shell| match &condition.kind {
            Kind::Group(block) => block.iter().try_fold(Status::Success, |_, statement| shell.decide(statement)),
            _ => shell.dispatch(condition),
        })
    }

    fn dispatch(&mut self, Statement { kind, span }: &Statement) -> Flow {
        match kind {
            Kind::Simple(simple) => self.simple(simple, *span),
            Kind::Chain(first, others) => self.chain(first, others),
            Kind::Pipeline(stages) => {
                stages.iter().try_fold(Status::Success, |_, stage| self.subshell(|shell| shell.statement(stage)))
            }
            Kind::Not(inner) => Ok(self.decide(inner)?.truth().map(|truth| !truth).into()),
            Kind::Background(inner) => {
                let outer = std::mem::replace(&mut self.in_background, true);
                let flow = self.subshell(|shell| shell.statement(inner));
                self.in_background = outer;
                flow.and(Ok(Status::Success))
            }
            Kind::Group(block) => self.block(block),
            Kind::Subshell(block) => self.subshell(|shell| shell.block(block)),
            Kind::If(arms, otherwise) => self.conditional(arms, otherwise),
            Kind::While(condition, body) => self.repeat(condition, body, None),
            Kind::Count(clauses, body) => {
                let [first, test, step] = &**clauses;
                self.statement(first)?;
                self.repeat(test, body, Some(step))
            }
            Kind::For(name, items, body) => self.for_each(name, items, body),
            Kind::Case(subject, arms) => {
                let subject = self.joined(subject)?;
                self.note_tested(&subject);
                self.case(&subject, arms)
            }
            Kind::Function(name, body) => {
                let old = self.functions.insert(name.clone(), body.clone());
                if self.condition.is_some() && old.is_some_and(|old| !Rc::ptr_eq(&old, body)) {
                    self.leave_unread(*span, "Which function has this name is only decided at run time.");
                }
                Ok(Status::Success)
            }
            Kind::Unread(reason) => {
                self.leave_unread(*span, reason);
                self.forget_variables(*span).and(Ok(Status::Unknown))
            }
            Kind::Arithmetic(expression) => {
                let value = self.arithmetic(expression)?;
                self.note_tested(&value);
                Ok(value.text().map(|value| value != "0").into())
            }
            Kind::Test(words) => {
                let words = words.iter().map(|word| self.joined(word)).collect::<Flow<Vec<_>>>()?;
                self.test(&words, true)
            }
        }
    }

    /// Runs what cannot change this shell's variables, or end it.
    pub fn subshell(&mut self, run: impl FnOnce(&mut Self) -> Flow) -> Flow {
        let (variables, escapes) = (self.snapshot()?, self.escapes.len());
        let flow = run(self);
        self.variables = variables;
        self.escapes.truncate(escapes);
        match flow {
            Ok(_) | Err(Jump::OverBudget) => flow,
            Err(_) => Ok(Status::Unknown),
        }
    }

    /// Takes both ways of a condition that is only decided at run time.
    fn either(
        &mut self,
        condition: Span,
        one: impl FnOnce(&mut Self) -> Flow,
        other: impl FnOnce(&mut Self) -> Flow,
    ) -> Flow {
        let (before, outer) = (self.snapshot()?, self.condition.replace(condition));
        let first = one(self);
        let mut aside = std::mem::replace(&mut self.variables, before);
        let second = if first == Err(Jump::OverBudget) { first } else { other(self) };
        self.condition = outer;
        // The way that goes on is kept in `self`, and the other one aside.
        let (going, stopped) = if first.is_ok() || second == Err(Jump::Abort) {
            std::mem::swap(&mut self.variables, &mut aside);
            (first, second)
        } else {
            (second, first)
        };
        match stopped {
            Ok(_) => merge(&mut self.variables, &aside),
            Err(Jump::OverBudget) => return stopped,
            Err(Jump::Abort) => {}
            Err(jump) => self.escapes.push(Escape { jump, condition, variables: aside }),
        }
        going.and(Ok(Status::Unknown))
    }

    fn maybe(&mut self, condition: Span, run: impl FnOnce(&mut Self) -> Flow) -> Flow {
        self.either(condition, run, |_| Ok(Status::Success))
    }

    /// Merges the ways that may have jumped to here, of those after the first `known`. True if there were any.
    pub fn land(&mut self, known: usize, lands_here: fn(Jump) -> bool) -> bool {
        let landed: Vec<_> = self.escapes.extract_if(known.., |escape| lands_here(escape.jump)).collect();
        for escape in &landed {
            merge(&mut self.variables, &escape.variables);
        }
        !landed.is_empty()
    }

    pub fn call(&mut self, function: &Statement, arguments: Vec<Word>) -> Flow {
        let outer = self.variables.insert(ARGUMENTS.into(), Variable::new(ARGUMENTS, arguments));
        self.frames.push(vec![(ARGUMENTS.into(), outer)]);
        let (escapes, flow) = (self.escapes.len(), self.statement(function));
        let is_doubtful = self.land(escapes, |jump| matches!(jump, Jump::Return(_)));
        let hidden = self.frames.pop().unwrap_or_default();
        self.restore(hidden);
        match flow {
            Ok(status) | Err(Jump::Return(status)) => Ok(if is_doubtful { Status::Worked } else { status }),
            Err(Jump::Exit | Jump::Abort) if is_doubtful => Ok(Status::Worked),
            _ => flow,
        }
    }

    pub fn restore(&mut self, hidden: Hidden) {
        for (name, variable) in hidden.into_iter().rev() {
            match variable {
                Some(variable) => self.variables.insert(name, variable),
                None => self.variables.remove(&name),
            };
        }
    }

    fn chain(&mut self, first: &Statement, others: &[(Join, Statement)]) -> Flow {
        let mut status = self.decide(first)?;
        // The variables as they are if one of the programs fails, so that what follows its `&&` is left out.
        let mut if_failed: Option<Variables> = None;
        for (join, next) in others {
            status = match (join, status) {
                (Join::And, Status::Failure) | (Join::Or, Status::Success) => status,
                (Join::And, Status::Success) | (Join::Or, Status::Failure) => self.decide(next)?,
                (Join::And, Status::Worked) => {
                    let before = self.snapshot()?;
                    merge(if_failed.get_or_insert_with(|| before.clone()), &before);
                    match self.statement(next) {
                        Ok(Status::Success) => Status::Worked,
                        Ok(other) => other,
                        Err(Jump::OverBudget) => return Err(Jump::OverBudget),
                        Err(jump) => self.maybe(first.span, |_| Err(jump))?,
                    }
                }
                _ => self.maybe(first.span, |shell| shell.statement(next))?,
            };
        }
        if let Some(mut other) = if_failed {
            // A script that is in the wrong folder starts nothing.
            other.extend(self.variables.get(DIRECTORY).map(|own| (DIRECTORY.into(), own.clone())));
            merge(&mut self.variables, &other);
        }
        Ok(status)
    }

    fn conditional(&mut self, mut arms: &[(Statement, Block)], otherwise: &Block) -> Flow {
        while let Some(((condition, body), later)) = arms.split_first() {
            match self.decide(condition)?.truth() {
                Some(true) => return self.block(body),
                Some(false) => arms = later,
                None => {
                    let rest = |shell: &mut Self| shell.nested(|shell| shell.conditional(later, otherwise));
                    return self.either(condition.span, |shell| shell.block(body), rest);
                }
            }
        }
        self.block(otherwise)
    }

    fn case(&mut self, subject: &Word, mut arms: &[(Vec<Template>, Block)]) -> Flow {
        while let Some(((patterns, body), later)) = arms.split_first() {
            let mut answers = Vec::new();
            for pattern in patterns {
                let pattern = self.joined(pattern)?;
                self.spend(subject.weight() * pattern.weight())?;
                answers.push(matches_pattern(subject, &pattern));
            }
            if answers.contains(&Some(true)) {
                return self.block(body);
            }
            if answers.contains(&None) {
                let rest = |shell: &mut Self| shell.nested(|shell| shell.case(subject, later));
                return self.either(subject.span, |shell| shell.block(body), rest);
            }
            arms = later;
        }
        Ok(Status::Success)
    }

    /// One round of a loop. False if it ends the loop.
    fn round(&mut self, body: &Block) -> Flow<bool> {
        let (escapes, flow) = (self.escapes.len(), self.block(body));
        let may_have_gone_on = self.land(escapes, |jump| jump == Jump::Continue);
        match flow {
            Ok(_) | Err(Jump::Continue) => Ok(true),
            Err(Jump::Break) => Ok(may_have_gone_on),
            Err(jump) => Err(jump),
        }
    }

    /// Rounds of unknown number. Trials show which variables they change, so that the one that is kept guesses none.
    fn unknown_rounds(&mut self, condition: Span, round: impl Fn(&mut Self) -> Flow) -> Flow {
        let is_known = |variable: &&Variable| variable.elements.iter().all(|word| word.text().is_some());
        let (commands, mut known) = (self.commands.len(), None);
        loop {
            let before = known.replace(self.variables.values().filter(is_known).count());
            self.maybe(condition, &round)?;
            if before.is_some() && known == Some(self.variables.values().filter(is_known).count()) {
                return Ok(Status::Unknown);
            }
            self.commands.truncate(commands);
        }
    }

    fn repeat(&mut self, condition: &Statement, body: &Block, step: Option<&Statement>) -> Flow {
        let round = |shell: &mut Self| match shell.round(body)? {
            true => step.map_or(Ok(Status::Success), |step| shell.statement(step).and(Ok(Status::Success))),
            false => Ok(Status::Failure),
        };
        let (escapes, mut is_endless) = (self.escapes.len(), false);
        loop {
            let before = self.snapshot()?;
            let truth = self.statement(condition)?.truth();
            if truth == Some(false) {
                break;
            }
            if truth.is_none() || is_endless || self.escapes.len() > escapes {
                self.unknown_rounds(condition.span, round)?;
                break;
            }
            if round(self)? == Status::Failure {
                break;
            }
            is_endless =
                self.variables.iter().all(|(name, now)| before.get(name).is_some_and(|was| was.has_value_of(now)));
        }
        self.land(escapes, |jump| jump == Jump::Break);
        Ok(Status::Worked)
    }

    fn for_each(&mut self, name: &str, items: &[Template], body: &Block) -> Flow {
        let escapes = self.escapes.len();
        for item in self.fields(items)? {
            if item.may_be_several() || item.may_be_pattern() {
                self.unknown_rounds(item.span, |shell| {
                    shell.set(name, vec![Word::of(name, Origin::Unknown, item.span)])?;
                    shell.round(body).and(Ok(Status::Success))
                })?;
                continue;
            }
            self.set(name, vec![item])?;
            if !self.round(body)? {
                break;
            }
        }
        self.land(escapes, |jump| jump == Jump::Break);
        Ok(Status::Worked)
    }
}
