//! Walks a script's statements to learn where each name is bound, and what may be changed in place.

use super::names::{Binding, Block, Role, Statement, Variable, key};
use super::{Kind, Meaning, Script, Stretch, Tokens};
use crate::syntax::Span;
use crate::syntax::limits::MAX_DEPTH;

const ASSIGNING: &str = "= += -= *= /= //= %= **= |= &= ^= <<= >>= @=";
const CHANGING_METHODS: &str = "append extend insert pop popitem remove clear update setdefault sort reverse";
/// Called for their effect, which is not on their arguments.
const HARMLESS_CALLS: &str = "print pprint debug info warning error log get remote options placement_group";

impl<'a> Script<'a> {
    /// Reads the part of `text` at `span`.
    pub fn new(text: &'a str, span: Span) -> Self {
        let mut script = Self { tokens: Tokens::new(text, span), ..Self::default() };
        script.blocks.push(script.block(0));
        script.read_lines();
        // Backwards, so that a change made through an alias reaches what was aliased earlier.
        for index in (0..script.statements.len()).rev() {
            let statement = script.statements.get(index).copied().unwrap_or_default();
            script.note_changes(statement.start..statement.end);
        }
        script
    }

    fn read_lines(&mut self) {
        let lines = std::mem::take(&mut self.tokens.lines);
        // The indentation of each open header, and the block of its body.
        let mut open: Vec<(usize, usize)> = Vec::new();
        for (index, &(mut start, indent)) in lines.iter().enumerate() {
            let end = lines.get(index + 1).map_or(self.tokens.all().end, |next| next.0);
            while let Some((_, closed)) = open.pop_if(|header| header.0 >= indent) {
                if closed != open.last().map_or(0, |outer| outer.1) {
                    self.blocks.get_mut(closed).into_iter().for_each(|block| block.end = start);
                }
            }
            let mut block = open.last().map_or(0, |header| header.1);
            start += usize::from(self.tokens.is(start, "async"));
            let is_header = self.tokens.is(start, "if elif else for while try except finally with def class case");
            if let Some(colon) = self.tokens.find(start..end, ":").filter(|_| is_header && open.len() < MAX_DEPTH) {
                block = self.read_header(start..colon, block);
                open.push((indent, block));
                start = colon + 1;
            }
            while start < end {
                let stop = self.tokens.find(start..end, ";").unwrap_or(end);
                self.begin_statement(start..stop, block, block);
                self.read_assignments(start..stop, block);
                start = stop + 1;
            }
        }
    }

    /// Returns the block of the body.
    fn read_header(&mut self, header: Stretch, parent: usize) -> usize {
        let (Stretch { start, end }, mut body) = (header, self.blocks.len());
        let role = match self.tokens.word(start) {
            "def" => Role::Function,
            "class" => Role::Class,
            "for" | "while" => Role::Loop,
            _ => Role::Branch,
        };
        let is_scope = matches!(role, Role::Function | Role::Class);
        // These bodies always run, so what they assign holds after them.
        if self.tokens.is(start, "with") || (self.tokens.is(start + 1, "__name__") && end == start + 4) {
            body = parent;
        } else {
            let scope = if is_scope { body } else { self.block(parent).scope };
            self.blocks.push(Block { role, parent, scope, start, end: usize::MAX });
        }
        self.begin_statement(start..end, if role == Role::Loop { body } else { parent }, body);
        if is_scope {
            self.bind(start + 1, Meaning::Defined, end, parent);
        }
        if let Some(open) = self.tokens.find(start..end, "(").filter(|_| role == Role::Function) {
            for parameter in self.tokens.parts(self.tokens.inside(open)) {
                let name = parameter.start + usize::from(self.tokens.is(parameter.start, "* **"));
                self.bind(name, Meaning::Opaque, end, body);
            }
        }
        body
    }

    /// Records a statement, with the names that it binds other than by assignment.
    fn begin_statement(&mut self, stretch: Stretch, block: usize, body: usize) {
        let Stretch { start, end } = stretch;
        self.statements.push(Statement { start, end, block });
        let binds_all = self.tokens.is(start, "import from global nonlocal del case");
        // The `for` or `lambda` whose targets are being passed.
        let mut binder = None;
        for at in start..end {
            match self.tokens.word(at) {
                "for" | "lambda" => binder = Some(at),
                "in" | ":" => binder = None,
                "*" if self.tokens.is(start, "from") => self.star_import = at,
                _ if !self.tokens.is_variable(at) => {}
                name if binder.is_some_and(|binder| binder > start || self.tokens.is(start, "lambda")) => {
                    self.shadows.intern(&key(start, name));
                }
                _ if self.tokens.is(at + 1, ":=") => self.bind(at, Meaning::Opaque, start, block),
                _ if self.tokens.is(at + 1, ". [") => {}
                _ if binds_all || binder.is_some() || self.tokens.follows(at, "as") => {
                    self.bind(at, Meaning::Opaque, end, body);
                }
                _ => {}
            }
        }
    }

    /// The targets of a statement's assignments, and the expression that it ends with.
    fn sides(&self, statement: Stretch) -> (Vec<Stretch>, Stretch) {
        let (mut targets, mut start) = (Vec::new(), statement.start);
        let end = self.tokens.find(statement.clone(), "lambda").unwrap_or(statement.end);
        while let Some(sign) = self.tokens.find(start..end, ASSIGNING) {
            targets.push(start..self.tokens.find(start..sign, ":").unwrap_or(sign));
            start = sign + 1;
        }
        (targets, start..statement.end)
    }

    /// The expression that a statement consists of, or assigns.
    pub fn expression(&self, statement: Stretch) -> Stretch {
        self.sides(statement).1
    }

    fn read_assignments(&mut self, statement: Stretch, block: usize) {
        let (targets, value) = self.sides(statement.clone());
        let is_chain = targets.len() > 1;
        for target in targets {
            let names = self.tokens.parts(target.clone());
            let values =
                if names.len() > 1 && !is_chain { self.tokens.parts(value.clone()) } else { vec![value.clone()] };
            let pairs_up = names.len() == values.len() && self.tokens.find(target, "*").is_none();
            for (index, name) in names.into_iter().enumerate() {
                match values.get(index).filter(|_| pairs_up && name.len() == 1) {
                    Some(value) => self.bind(name.start, Meaning::Assigned(value.clone()), statement.end, block),
                    None if self.tokens.is(name.start + 1, ". [") => {}
                    None => name.for_each(|at| self.bind(at, Meaning::Opaque, statement.end, block)),
                }
            }
        }
    }

    fn bind(&mut self, name: usize, meaning: Meaning, from: usize, block: usize) {
        if !self.tokens.is_variable(name) {
            return;
        }
        let scope = self.block(block).scope;
        let index = self.keys.intern(&key(scope, self.tokens.word(name)));
        if index == self.variables.len() {
            let bindings = Vec::new();
            self.variables.push(Variable { scope, bindings, changed: usize::MAX, volatile: false, augmented: false });
        }
        if let Some(variable) = self.variables.get_mut(index) {
            variable.augmented |= self.tokens.is(name + 1, ASSIGNING) && !self.tokens.is(name + 1, "=");
            variable.bindings.push(Binding { name, meaning, from, block });
        }
    }

    fn variable_mut(&mut self, token: usize) -> Option<&mut Variable> {
        let index = self.variable(token).filter(|_| self.tokens.is_variable(token))?;
        self.variables.get_mut(index)
    }

    fn note_changes(&mut self, statement: Stretch) {
        let Stretch { start, end } = statement;
        let (targets, mut source) = self.sides(statement);
        let mut targets_end = targets.last().map_or(start, |last| last.end);
        let is_loop = self.tokens.is(start, "for");
        if let Some(keyword) = self.tokens.find(start..end, "in").filter(|_| is_loop) {
            (targets_end, source) = (keyword, keyword + 1..end);
        }
        let is_alias = source.len() == 1 && !targets.is_empty();
        // The first token by which a target, and so what it is made of, may have been changed.
        let is_augmented = is_alias && self.variable_mut(source.start).is_some_and(|variable| variable.augmented);
        let mut changed = if is_augmented { start } else { usize::MAX };
        for at in start..end {
            if !self.tokens.is_variable(at) {
                continue;
            }
            if self.tokens.is(start, "global nonlocal") {
                let outer = self.block(self.block(self.scope_at(at)).parent).scope;
                let variable = self.variable_in(outer, self.tokens.word(at)).and_then(|at| self.variables.get_mut(at));
                variable.into_iter().for_each(|variable| variable.volatile = true);
            }
            let mut next = at + 1;
            while next < end && self.tokens.is(next, "[") {
                next = self.tokens.after(next);
            }
            let assigns_part = next > at + 1 && (at < targets_end || self.tokens.is(start, "del"));
            if assigns_part || (self.tokens.is(next, ".") && self.tokens.is(next + 1, CHANGING_METHODS)) {
                self.note_change(at, 0);
            }
            if let Some(variable) = self.variable_mut(at).filter(|_| at < targets_end) {
                changed = changed.min(if is_alias && variable.augmented { start } else { variable.changed });
            }
            if self.tokens.is(at + 1, "(") && self.binding(at).is_some_and(|found| found.meaning == Meaning::Defined) {
                self.note_arguments(at + 1);
            }
        }
        // A call whose result is dropped is there for its effect.
        let open = self.tokens.partner(end.saturating_sub(1));
        if open > start && self.tokens.dotted_start(open - 1) == start && self.tokens.is(open, "(") {
            self.note_arguments(open);
        }
        let mut at = source.start;
        while changed < usize::MAX && at < source.end {
            if !self.tokens.is(at + 2, "copy") {
                self.note_change(at, changed);
            }
            // What a call returns is taken to be new, but a loop goes through `enumerate` to the items themselves.
            at = if self.tokens.is(at, "(") && !is_loop { self.tokens.after(at) } else { at + 1 };
        }
    }

    fn note_arguments(&mut self, open: usize) {
        let callee = open.saturating_sub(1);
        if self.tokens.kind(callee) == Kind::Name && !super::is_among(self.original(callee), HARMLESS_CALLS) {
            for argument in self.tokens.parts(self.tokens.inside(open)) {
                if argument.len() == if self.tokens.keyword(argument.start).is_empty() { 1 } else { 3 } {
                    self.note_change(argument.end - 1, 0);
                }
            }
        }
    }

    /// The change is made at `token` or, if that is later, at `not_before`.
    fn note_change(&mut self, token: usize, not_before: usize) {
        let (mut index, mut from) = (self.statement_at(token).block, token);
        let scope = self.block(index).scope;
        while index != scope {
            let block = self.block(index);
            (index, from) = (block.parent, if block.role == Role::Loop { block.start } else { from });
        }
        if let Some(variable) = self.variable_mut(token) {
            variable.changed = variable.changed.min(if variable.scope == scope { from.max(not_before) } else { 0 });
        }
    }
}
