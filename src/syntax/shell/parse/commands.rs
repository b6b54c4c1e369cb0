//! The grammar of commands.

use super::words::{Until, name_at};
use super::{Awaited, DECLARERS, Parsed, Parser, ends_word};
use crate::syntax::shell::ast::{
    Assigned, Assignment, Block, HereDocument, Join, Kind, PartKind, Quoting, Simple, Statement,
};
use crate::tape::Span;
use std::rc::Rc;

const CLOSERS: [&str; 8] = ["then", "elif", "else", "fi", "do", "done", "esac", "}"];
const REDIRECTS: [&str; 12] = ["<<<", "<<-", "<<", "&>>", "&>", ">>", ">&", "<&", "<>", ">|", ">", "<"];

impl<'a> Parser<'a> {
    fn statement(&self, start: usize, kind: Kind) -> Statement {
        Statement { kind, span: self.span(start) }
    }

    pub(super) fn whole(&mut self) -> Parsed<Block> {
        let block = self.block()?;
        if self.rest().is_empty() { Ok(block) } else { self.unexpected() }
    }

    /// Statements, up to whatever closes them.
    fn block(&mut self) -> Parsed<Block> {
        let mut block = Block::new();
        loop {
            self.skip_lines()?;
            let is_closed = self.rest().starts_with([')', ';']) || CLOSERS.iter().any(|word| self.is_at_keyword(word));
            if is_closed || self.rest().is_empty() {
                return Ok(block);
            }
            let (start, chain) = (self.at, self.chain()?);
            block.push(if self.take("&") { self.statement(start, Kind::Background(chain.into())) } else { chain });
            if !self.rest().starts_with(";;") && !self.rest().starts_with(";&") {
                self.take(";");
            }
        }
    }

    pub(super) fn block_until(&mut self, closer: &str, start: usize) -> Parsed<Block> {
        let block = self.block()?;
        self.expect(closer, start)?;
        Ok(block)
    }

    fn condition_until(&mut self, closer: &str, start: usize) -> Parsed<Statement> {
        let block = self.block_until(closer, start)?;
        let span = block.first().zip(block.last()).map_or(self.span(start), |(first, last)| first.span.to(last.span));
        Ok(Statement { kind: Kind::Group(block), span })
    }

    fn chain(&mut self) -> Parsed<Statement> {
        let (first, mut others) = (self.pipeline()?, Vec::new());
        while let Some(sign) = self.take_any(&["&&", "||"]) {
            self.skip_lines()?;
            others.push((if sign == "&&" { Join::And } else { Join::Or }, self.pipeline()?));
        }
        Ok(match others.last() {
            Some((_, last)) => Statement { span: first.span.to(last.span), kind: Kind::Chain(first.into(), others) },
            None => first,
        })
    }

    fn pipeline(&mut self) -> Parsed<Statement> {
        let (start, is_negated) = (self.at, self.take_keyword("!"));
        if self.take_keyword("time") {
            self.take_keyword("-p");
        }
        let (mut last, mut earlier) = (self.nested(Self::command)?, Block::new());
        while !self.rest().starts_with("||") && self.take_any(&["|&", "|"]).is_some() {
            self.skip_lines()?;
            earlier.push(std::mem::replace(&mut last, self.nested(Self::command)?));
        }
        if !earlier.is_empty() {
            earlier.push(last);
            last = self.statement(start, Kind::Pipeline(earlier));
        }
        Ok(if is_negated { self.statement(start, Kind::Not(last.into())) } else { last })
    }

    fn command(&mut self) -> Parsed<Statement> {
        self.skip_blanks();
        let start = self.at;
        let keywords = ["{", "if", "while", "until", "for", "select", "case", "[["];
        let kind = match keywords.into_iter().find(|keyword| self.take_keyword(keyword)) {
            Some("{") => Kind::Group(self.block_until("}", start)?),
            Some("if") => self.conditional(start)?,
            Some(keyword @ ("while" | "until")) => self.while_loop(keyword == "until", start)?,
            Some("case") => self.case(start)?,
            Some("[[") => self.test(start)?,
            Some(_) => self.for_loop(start)?,
            None if self.take("((") => Kind::Arithmetic(self.arithmetic(start)?),
            None if self.take("(") => Kind::Subshell(self.block_until(")", start)?),
            None => match self.function_name() {
                Some(name) => {
                    self.skip_lines()?;
                    Kind::Function(name.into(), Rc::new(self.nested(Self::command)?))
                }
                None => return self.simple(),
            },
        };
        let statement = self.statement(start, kind);
        while self.redirect(&mut Simple::default())? {}
        Ok(statement)
    }

    /// Takes `name()` or `function name`.
    fn function_name(&mut self) -> Option<&'a str> {
        let (start, has_keyword) = (self.at, self.take_keyword("function"));
        self.skip_blanks();
        let name = self.rest().split(|letter| ends_word(letter) || "=$\"'".contains(letter)).next()?;
        self.at += name.len();
        self.skip_blanks();
        if !name.is_empty() && (self.take_any(&["()", "( )"]).is_some() || has_keyword) {
            return Some(name);
        }
        self.at = start;
        None
    }

    fn conditional(&mut self, start: usize) -> Parsed<Kind> {
        let mut arms = vec![(self.condition_until("then", start)?, self.block()?)];
        while self.take_keyword("elif") {
            arms.push((self.condition_until("then", start)?, self.block()?));
        }
        let otherwise = if self.take_keyword("else") { self.block()? } else { Block::new() };
        self.expect("fi", start)?;
        Ok(Kind::If(arms, otherwise))
    }

    fn while_loop(&mut self, is_until: bool, start: usize) -> Parsed<Kind> {
        let mut condition = self.condition_until("do", start)?;
        if is_until {
            condition = Statement { span: condition.span, kind: Kind::Not(condition.into()) };
        }
        Ok(Kind::While(condition.into(), self.block_until("done", start)?))
    }

    fn loop_body(&mut self, start: usize) -> Parsed<Block> {
        self.take_after_blanks(";");
        self.skip_lines()?;
        self.expect("do", start)?;
        self.block_until("done", start)
    }

    fn for_loop(&mut self, start: usize) -> Parsed<Kind> {
        if self.take_after_blanks("((") {
            return self.counting_loop(start);
        }
        let name = name_at(self.rest());
        self.at += name.len();
        self.skip_lines()?;
        let mut items = Vec::new();
        if self.take_keyword("in") {
            while let Some(item) = self.word()? {
                items.push(item);
            }
        } else {
            items.push(self.all_arguments(start));
        }
        Ok(Kind::For(name.into(), items, self.loop_body(start)?))
    }

    /// `for ((first; test; step))`
    fn counting_loop(&mut self, start: usize) -> Parsed<Kind> {
        let first = self.template(Until::Sign(';'), Quoting::Double)?;
        self.take(";");
        let test = self.template(Until::Sign(';'), Quoting::Double)?;
        self.take(";");
        let step = self.arithmetic(start)?;
        let [first, test, step] = [first, test, step].map(|clause| self.statement(start, Kind::Arithmetic(clause)));
        Ok(Kind::Count(Box::new([first, test, step]), self.loop_body(start)?))
    }

    fn case(&mut self, start: usize) -> Parsed<Kind> {
        let (subject, mut arms) = (self.needed_word()?, Vec::new());
        self.skip_lines()?;
        self.expect("in", start)?;
        self.skip_lines()?;
        while !self.rest().is_empty() && !self.is_at_keyword("esac") {
            self.take("(");
            let mut patterns = vec![self.needed_word()?];
            while self.take_after_blanks("|") {
                patterns.push(self.needed_word()?);
            }
            self.expect(")", start)?;
            arms.push((patterns, self.block()?));
            let end = self.at;
            if self.take_any(&[";;&", ";;", ";&"]).is_some_and(|sign| sign.ends_with('&'))
                && let Some((_, block)) = arms.last_mut()
            {
                block.push(Statement {
                    kind: Kind::Unread("The cases that follow this one are not followed."),
                    span: self.span(end),
                });
            }
            self.skip_lines()?;
        }
        self.expect("esac", start)?;
        Ok(Kind::Case(subject, arms))
    }

    fn test(&mut self, start: usize) -> Parsed<Kind> {
        let mut words = Vec::new();
        loop {
            self.skip_lines()?;
            let at = self.at;
            if self.rest().is_empty() || self.is_at_keyword("]]") {
                return self.expect("]]", start).map(|()| Kind::Test(words));
            }
            words.push(match self.take_any(&["&&", "||", "(", ")", "<", ">", "|", "&", ";"]) {
                Some(_) => self.one_part(at, PartKind::Literal, Quoting::Bare),
                None => self.needed_word()?,
            });
        }
    }

    fn simple(&mut self) -> Parsed<Statement> {
        let (start, mut end, mut simple) = (self.at, self.at, Simple::default());
        loop {
            if !self.redirect(&mut simple)? {
                let may_assign =
                    simple.words.first().is_none_or(|first| DECLARERS.contains(&first.bare().unwrap_or("")));
                if may_assign && let Some(assignment) = self.assignment()? {
                    simple.assignments.push(assignment);
                } else if let Some(word) = self.word()? {
                    simple.words.push(word);
                } else if end == start || self.rest().starts_with('(') {
                    return self.unexpected();
                } else {
                    return Ok(Statement {
                        kind: Kind::Simple(simple),
                        span: self.pinned.unwrap_or(Span::new(start, end)),
                    });
                }
            }
            end = self.at;
        }
    }

    fn redirect(&mut self, simple: &mut Simple) -> Parsed<bool> {
        self.skip_blanks();
        let start = self.at;
        self.at += self.rest().bytes().take_while(u8::is_ascii_digit).count();
        let is_substitution = self.is_at_process_substitution();
        let Some(sign) = self.take_any(&REDIRECTS).filter(|_| !is_substitution) else {
            self.at = start;
            return Ok(false);
        };
        let target = self.needed_word()?;
        if sign == "<<<" {
            simple.stdin = Some(Rc::new(target.into()));
        } else if sign.starts_with("<<") {
            let document = simple.stdin.insert(HereDocument::default()).clone();
            let delimiter = target.parts.iter().map(|part| part.source.as_str()).collect();
            self.awaited.push(Awaited { delimiter, expands: target.bare().is_some(), document });
        }
        Ok(true)
    }

    fn assignment(&mut self) -> Parsed<Option<Assignment>> {
        let (start, name) = (self.at, name_at(self.rest()));
        self.at += name.len();
        let head = self.rest().split(ends_word).next().unwrap_or_default();
        let index = if head.contains("]=") { self.subscript()? } else { None };
        let Some(sign) = self.take_any(&["=", "+="]).filter(|_| !name.is_empty()) else {
            self.at = start;
            return Ok(None);
        };
        let value = match index {
            Some(index) => Assigned::Element(index, self.template(Until::Blank, Quoting::Bare)?),
            None if self.take("(") => {
                let mut items = Vec::new();
                self.skip_lines()?;
                while let Some(item) = self.word()? {
                    items.push(item);
                    self.skip_lines()?;
                }
                self.expect(")", start)?;
                Assigned::Array(items)
            }
            None => Assigned::Scalar(self.template(Until::Blank, Quoting::Bare)?),
        };
        Ok(Some(Assignment { name: name.into(), appends: sign == "+=", value }))
    }
}
