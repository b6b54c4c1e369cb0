//! `match`.

use super::branches::Flow;
use super::standard::is_instance;
use super::{Evaluated, Interpreter};
use crate::syntax::python::objects::{Content, Object};
use ruff_python_ast::{self as ast, Pattern};

/// Whether a pattern matches, if that is known.
type Match = Evaluated<Option<bool>>;

fn both(one: Option<bool>, other: Option<bool>) -> Option<bool> {
    if one == Some(false) || other == Some(false) { Some(false) } else { one.and(other) }
}

impl<'p> Interpreter<'p> {
    pub(super) fn match_statement(&mut self, statement: &'p ast::StmtMatch) -> Evaluated<Flow> {
        let subject = self.evaluate(&statement.subject)?;
        self.depending_on(&subject.inputs(), |py| py.cases(&subject, &statement.cases))
    }

    fn cases(&mut self, subject: &Object, mut cases: &'p [ast::MatchCase]) -> Evaluated<Flow> {
        while let Some((case, rest)) = cases.split_first() {
            cases = rest;
            let place = self.place(&case.pattern);
            // The names in a pattern are bound only if all of it matches.
            self.heap.begin_journal();
            let is_match = self.matches(subject, &case.pattern);
            self.heap.take_back();
            let others = |py: &mut Self| Ok(py.descend(|py| py.cases(subject, rest))?.unwrap_or_else(Flow::next));
            let taken = |py: &mut Self| {
                py.matches(subject, &case.pattern)?;
                let Some(guard) = &case.guard else { return py.block(&case.body) };
                let guard = py.evaluate(guard)?;
                py.depending_on(&guard.inputs(), |py| match guard.truth() {
                    Some(true) => py.block(&case.body),
                    Some(false) => py.survey_block(&case.body).and_then(|()| others(py)),
                    None => py.branch(&py.cause_of(&guard, place), place, |py| py.block(&case.body), others),
                })
            };
            match is_match? {
                Some(true) => return taken(self),
                Some(false) => self.survey_block(&case.body)?,
                None => return self.branch(&self.cause_of(subject, place), place, taken, others),
            }
        }
        Ok(Flow::next())
    }

    /// Binds the names in a pattern, whether or not it matches.
    fn matches(&mut self, subject: &Object, pattern: &'p Pattern) -> Match {
        Ok(self.descend(|py| py.match_one(subject, pattern))?.flatten())
    }

    fn match_one(&mut self, subject: &Object, pattern: &'p Pattern) -> Match {
        let place = self.place(pattern);
        match pattern {
            Pattern::MatchValue(own) => Ok(subject.equals(&self.evaluate(&own.value)?)),
            Pattern::MatchSingleton(own) => {
                let content = match own.value {
                    ast::Singleton::None => Content::None,
                    truth => Content::Bool(truth == ast::Singleton::True),
                };
                Ok(subject.is_identical(&Object::new(content, place)))
            }
            Pattern::MatchAs(ast::PatternMatchAs { pattern, name, .. }) => {
                name.iter().for_each(|name| self.bind(name, subject.clone()));
                pattern.as_ref().map_or(Ok(Some(true)), |inner| self.matches(subject, inner))
            }
            Pattern::MatchStar(own) => {
                own.name.iter().for_each(|name| self.bind(name, self.not_followed(place)));
                Ok(None)
            }
            Pattern::MatchOr(own) => {
                let mut any = Some(false);
                for one in &own.patterns {
                    match self.matches(subject, one)? {
                        Some(true) => return Ok(Some(true)),
                        other => any = any.and(other),
                    }
                }
                Ok(any)
            }
            Pattern::MatchSequence(own) => {
                let has_star = own.patterns.iter().any(Pattern::is_match_star);
                let is_sequence = matches!(subject.content(), Content::List(_) | Content::Tuple(_));
                let length = subject.length().filter(|_| is_sequence && !has_star);
                let shape = length.map(|length| length == own.patterns.len() as u64);
                let parts = (0..).zip(&own.patterns).map(|(index, own)| (length.and(subject.item_at(index)), own));
                self.match_parts(shape.or(subject.to_text().map(|_| false)), parts.collect())
            }
            Pattern::MatchMapping(own) => {
                let (table, mut parts) = (subject.as_dict().filter(|_| subject.unknown().is_none()), Vec::new());
                let mut shape = table.map(|_| true).or(subject.to_text().map(|_| false));
                for (key, pattern) in own.keys.iter().zip(&own.patterns) {
                    let key = self.evaluate(key)?;
                    let value = table.and_then(|table| table.lookup(&key));
                    shape = both(shape, table.filter(|_| !key.is_vague_key()).map(|_| value.is_some()));
                    parts.push((value, pattern));
                }
                own.rest.iter().for_each(|name| self.bind(name, self.not_followed(place)));
                self.match_parts(shape, parts)
            }
            Pattern::MatchClass(own) => {
                let class = self.evaluate(&own.cls)?;
                let itself = class.is_builtin_type().then(|| subject.clone());
                let by_position = own.arguments.patterns.iter().map(|pattern| (itself.clone(), pattern));
                let by_name = own.arguments.keywords.iter().map(|own| (subject.get(&own.attr), &own.pattern));
                self.match_parts(is_instance(subject, &class), by_position.chain(by_name).collect())
            }
        }
    }

    /// A part that is `None` is unknown.
    fn match_parts(&mut self, shape: Option<bool>, parts: Vec<(Option<Object>, &'p Pattern)>) -> Match {
        parts.into_iter().try_fold(shape, |all, (part, pattern)| {
            let part = part.unwrap_or_else(|| self.unknown(self.place(pattern)));
            Ok(both(all, self.matches(&part.used_elsewhere(), pattern)?))
        })
    }
}
