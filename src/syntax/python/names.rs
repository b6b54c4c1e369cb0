//! What a name stands for at a place in a script, where the text alone settles that.

use super::{Stretch, Tokens};
use crate::support::Interner;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Role {
    Function,
    Class,
    Branch,
    Loop,
}

/// An indented body. Block 0 is the module.
#[derive(Clone, Copy)]
pub(super) struct Block {
    pub role: Role,
    pub parent: usize,
    /// The function, class or module that its names belong to.
    pub scope: usize,
    pub start: usize,
    pub end: usize,
}

impl Block {
    fn holds(&self, token: usize) -> bool {
        (self.start..self.end).contains(&token)
    }
}

#[derive(Clone, Copy, Default)]
pub(super) struct Statement {
    pub start: usize,
    /// Where the targets of its assignments or its `for` end.
    pub source: usize,
    pub end: usize,
    pub block: usize,
}

/// What a statement makes a name stand for.
#[derive(Clone, PartialEq)]
pub enum Meaning {
    /// `name = expression`, or `name += expression` and the like. The operator is the token before the expression.
    Assigned(Stretch),
    /// A function or class.
    Defined,
    /// A parameter, an import, or the variable of a loop.
    Opaque,
}

pub struct Binding {
    /// The token of the name.
    pub name: usize,
    pub meaning: Meaning,
    /// The token from which it holds.
    pub(super) from: usize,
    pub(super) block: usize,
}

pub(super) struct Variable {
    pub scope: usize,
    pub bindings: Vec<Binding>,
    /// The first token by which its list or dict may have been changed in place.
    pub changed: usize,
    /// A function assigns to it through `global` or `nonlocal`.
    pub volatile: bool,
    /// The last token at which it is the target of `+=` or the like, which changes a list or dict in place.
    pub augmented: usize,
}

/// A script's tokens, with its blocks and variables.
#[derive(Default)]
pub struct Script {
    pub tokens: Tokens,
    pub(super) blocks: Vec<Block>,
    pub(super) statements: Vec<Statement>,
    /// Numbers the variables by their scopes and names.
    pub(super) keys: Interner,
    pub(super) variables: Vec<Variable>,
    /// The names that a statement's lambdas and comprehensions bind, by its first token.
    pub(super) shadows: Interner,
    /// The names that follow `as`.
    pub(super) aliases: Interner,
    /// The last `import *`, which may replace any name that is bound before it.
    pub(super) star_import: usize,
}

pub(super) fn key(owner: usize, name: &str) -> String {
    let mut key = String::with_capacity(name.len() + 4) + name;
    // This is called for nearly every token, and `format!` would take most of the time.
    for shift in [0, 7, 14, 21] {
        key.push(char::from((owner >> shift) as u8 & 0x7f));
    }
    key
}

impl Script {
    pub(super) fn block(&self, index: usize) -> Block {
        let module = Block { role: Role::Function, parent: 0, scope: 0, start: 0, end: usize::MAX };
        self.blocks.get(index).copied().unwrap_or(module)
    }

    pub(super) fn statement_at(&self, token: usize) -> Statement {
        let after = self.statements.partition_point(|statement| statement.start <= token);
        self.statements.get(after.wrapping_sub(1)).copied().unwrap_or_default()
    }

    /// The tokens of the statement that a token is in.
    pub fn statement(&self, token: usize) -> Stretch {
        let statement = self.statement_at(token);
        statement.start..statement.end
    }

    /// The tokens of the statement before the one that starts at `start`. There are none before the first.
    pub fn statement_before(&self, start: usize) -> Stretch {
        start.checked_sub(1).map_or(0..0, |last| self.statement(last))
    }

    /// Numbers the body that a token is in. Statements of one body run in turn, or not at all.
    pub fn block_at(&self, token: usize) -> usize {
        self.statement_at(token).block
    }

    pub(super) fn scope_at(&self, token: usize) -> usize {
        self.block(self.block_at(token)).scope
    }

    /// The variable that `name` refers to in `scope`.
    pub(super) fn variable_in(&self, mut scope: usize, name: &str) -> Option<usize> {
        let innermost = scope;
        loop {
            let block = self.block(scope);
            let visible = scope == innermost || block.role != Role::Class;
            match self.keys.get(&key(scope, name)).filter(|_| visible) {
                None if scope > 0 => scope = self.block(block.parent).scope,
                found => return found,
            }
        }
    }

    pub(super) fn variable(&self, token: usize) -> Option<usize> {
        let name = self.tokens.is_variable(token).then(|| self.tokens.word(token))?;
        self.variable_in(self.scope_at(token), name)
    }

    /// The one binding that must be in force for the name at `token`.
    pub fn binding(&self, token: usize) -> Option<&Binding> {
        self.last_binding(token).filter(|binding| binding.name >= self.star_import || token < self.star_import)
    }

    fn last_binding(&self, token: usize) -> Option<&Binding> {
        let (variable, statement) = (self.variables.get(self.variable(token)?)?, self.statement_at(token));
        if variable.volatile || self.shadows.get(&key(statement.start, self.tokens.word(token))).is_some() {
            return None;
        }
        if variable.scope != self.block(statement.block).scope {
            // A function may be called at any time, so only a name that never changes is known in it.
            let [only] = variable.bindings.as_slice() else { return None };
            return (only.block == variable.scope || self.block(only.block).holds(token)).then_some(only);
        }
        let next = variable.bindings.partition_point(|binding| binding.from <= token);
        let last = variable.bindings.get(next.checked_sub(1)?).filter(|last| self.block(last.block).holds(token))?;
        let mut block = self.block(statement.block);
        while !block.holds(last.name) {
            if block.role == Role::Loop && variable.bindings.get(next).is_some_and(|next| block.holds(next.name)) {
                return None;
            }
            block = self.block(block.parent);
        }
        Some(last)
    }

    /// True when the list or dict named at `token` may be changed in place before the call at `request` is made.
    pub(super) fn may_change(&self, token: usize, request: usize) -> bool {
        self.variable(token).and_then(|index| self.variables.get(index)).is_some_and(|variable| {
            (token < variable.augmented && !self.tokens.is_augmented(token))
                || variable.changed < if variable.scope == self.scope_at(request) { request } else { usize::MAX }
        })
    }

    /// The name at `token` or, if `import ... as` gave it, the one that it stands for.
    pub fn original(&self, token: usize) -> &str {
        let binding = self.aliases.get(self.tokens.word(token)).and_then(|_| self.binding(token));
        let alias = binding.map(|binding| binding.name).filter(|&name| {
            self.tokens.follows(name, "as") && self.tokens.is(self.statement(name).start, "import from")
        });
        self.tokens.word(alias.map_or(token, |name| name.wrapping_sub(2)))
    }
}
