//! Walks a script's statements to learn where each name is bound.

use super::names::{Binding, Block, Role, Statement, Variable, key};
use super::tokens::ASSIGNING;
use super::{Meaning, Script, Stretch, Tokens};
use crate::tape::Span;
use crate::tape::limits::MAX_DEPTH;

impl Script {
    /// Reads the part of `text` at `span`.
    pub fn new(text: &str, span: Span) -> Self {
        let mut script = Self::unwalked(text, span);
        script.blocks.push(script.block(0));
        script.read_lines();
        script.note_changes();
        script
    }

    /// Only the tokens, which is enough for an expression that has no variables.
    pub(super) fn unwalked(text: &str, span: Span) -> Self {
        Self { tokens: Tokens::new(text, span), ..Self::default() }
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
            if is_header
                && open.len() < MAX_DEPTH
                && let Some(colon) = self.tokens.find(start..end, ":")
            {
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
        let looped_over = self.tokens.is(start, "for").then(|| self.tokens.find(start..end, "in")).flatten();
        let source = looped_over.map_or_else(|| self.expression(start..end).start, |keyword| keyword + 1);
        self.statements.push(Statement { start, source, end, block });
        let binds_all = self.tokens.is(start, "import from global nonlocal del case");
        // The `for` or `lambda` whose targets are being passed.
        let mut binder = None;
        for at in start..end {
            match self.tokens.word(at) {
                "for" | "lambda" => binder = Some(at),
                "in" | ":" => binder = None,
                "as" => _ = self.aliases.intern(self.tokens.word(at + 1)),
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
    pub(super) fn sides(&self, statement: Stretch) -> (Vec<Stretch>, Stretch) {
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
            self.variables.push(Variable { scope, bindings, changed: usize::MAX, volatile: false, augmented: 0 });
        }
        if let Some(variable) = self.variables.get_mut(index) {
            if self.tokens.is_augmented(name) {
                variable.augmented = name;
            }
            variable.bindings.push(Binding { name, meaning, from, block });
        }
    }
}
