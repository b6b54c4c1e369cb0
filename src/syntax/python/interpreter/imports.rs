//! Imports. A module among the given files is evaluated; any other stands for its qualified name.

use super::heap::SlotRole;
use super::{Evaluated, Frame, Interpreter, new_scope};
use crate::syntax::python::objects::{Content, Object, Scope, ScopeKind};
use crate::syntax::python::source::{FileId, Module, Place};
use ruff_python_ast as ast;
use ruff_text_size::{Ranged, TextRange};

impl<'p> Interpreter<'p> {
    /// Evaluates the main file as the module of this name, and gives the module.
    pub fn run_main(&mut self, name: &str) -> Evaluated {
        self.run_file(FileId::MAIN, name)
    }

    /// Evaluates one of the given files as the module of this name, which may be `__main__`.
    pub fn run_file(&mut self, file: FileId, name: &str) -> Evaluated {
        let (module, place) = (self.program.module(file), Place { file, ..Place::default() });
        let prefix = if file == FileId::MAIN || name == "__main__" { "".into() } else { format!("{name}.").into() };
        let own = self.new_module(name, prefix, place);
        let Content::Module(scope) = own.content() else { return Ok(own) };
        if let Some(error) = module.errors.first().filter(|_| file != FileId::MAIN) {
            self.note_gap(Place { file, span: error.span }, "Python cannot read it");
        }
        if name == "__main__" {
            self.process.folder = folder_of(self.program.path(file)).to_owned();
        }
        let frame = Frame { imported_part: imported_part(module), ..Frame::new(module, scope.clone()) };
        self.in_frame(frame, |py| py.block(&module.body)).0?;
        Ok(own)
    }

    fn new_module(&mut self, name: &str, prefix: std::rc::Rc<str>, place: Place) -> Object {
        let variables = self.heap.table();
        self.heap.write(&variables, variables.key("__name__"), Some(Object::string(name, place)), SlotRole::Variable);
        let module = Object::new(Content::Module(new_scope(ScopeKind::Module, prefix, variables, None)), place);
        self.modules.insert(name.to_owned(), module.clone());
        module
    }

    /// The module of a dotted name: one of the given files, or else an external name.
    pub fn import(&mut self, name: &str) -> Evaluated {
        self.import_at(name, Place::default())
    }

    fn import_at(&mut self, name: &str, place: Place) -> Evaluated {
        Ok(self.given_module(name)?.unwrap_or_else(|| self.external(name, true, place)))
    }

    fn given_module(&mut self, name: &str) -> Evaluated<Option<Object>> {
        self.spend(name.len())?;
        if let Some(module) = self.modules.get(name) {
            return Ok(Some(module.clone()));
        }
        if self.library.models(package_of(name)) {
            return Ok(None);
        }
        // A package's own file runs before any of its modules.
        if let Some((package, _)) = name.rsplit_once('.') {
            self.descend(|py| py.given_module(package))?;
            if let Some(module) = self.modules.get(name) {
                return Ok(Some(module.clone()));
            }
        }
        let stem = name.replace('.', "/");
        let mut folders = vec![self.process.folder.as_str(), &self.invocation.folder, ""];
        folders.dedup();
        let stems: Vec<_> = folders.iter().map(|folder| format!("{folder}{stem}")).collect();
        let paths =
            stems.iter().flat_map(|stem| [format!("{stem}.py"), format!("{stem}/__init__.py")]).collect::<Vec<_>>();
        if let Some(file) = paths.iter().find_map(|path| self.program.find(path)) {
            return self.descend(|py| py.run_file(file, name));
        }
        self.process.missing_files.extend(paths);
        let is_package = stems.iter().any(|stem| self.program.has_folder(&format!("{stem}/")));
        Ok(is_package.then(|| self.new_module(name, format!("{name}.").into(), Place::default())))
    }

    /// A variable of a module, or one of its submodules.
    pub(super) fn module_attribute(&mut self, scope: &Scope, name: &str) -> Evaluated<Option<Object>> {
        match scope.variables.get(name) {
            Some(value) => {
                self.reads.note_slot(&scope.variables, name, &value);
                Ok(Some(value))
            }
            None => self.given_module(&format!("{}{name}", scope.prefix)),
        }
    }

    pub(super) fn import_statement(&mut self, statement: &ast::StmtImport) -> Evaluated<()> {
        for alias in &statement.names {
            let place = self.place(alias.asname.as_ref().unwrap_or(&alias.name));
            let module = self.import_at(&alias.name, place)?;
            self.note_import(&alias.name);
            match (&alias.asname, alias.name.split_once('.')) {
                (Some(name), _) => self.bind(name, module),
                (None, None) => self.bind(&alias.name, module),
                (None, Some((package, _))) => {
                    let module = self.import_at(package, place)?;
                    self.bind(package, module);
                }
            }
        }
        Ok(())
    }

    pub(super) fn import_from(&mut self, statement: &ast::StmtImportFrom) -> Evaluated<()> {
        let (written, place) = (statement.module.as_ref().map_or("", |name| name.as_str()), self.place(statement));
        let name = self.absolute(written, statement.level as usize);
        // A relative import is of the project's own code, whatever its name.
        let dots = if statement.level > 0 { "." } else { "" };
        let module = if name.is_empty() { None } else { self.given_module(&name)? };
        if statement.level == 0 {
            self.note_import(&name);
        }
        for alias in &statement.names {
            let (own, attribute) = (alias.asname.as_ref().unwrap_or(&alias.name), alias.name.as_str());
            if attribute == "*" {
                self.import_all(module.as_ref(), place)?;
                continue;
            }
            let (qualified, place) =
                (if name.is_empty() { attribute.to_owned() } else { format!("{name}.{attribute}") }, self.place(own));
            let found = match &module {
                Some(module) => self.own_attribute(module, attribute, place)?,
                None => self.given_module(&qualified)?,
            };
            let value = match found {
                Some(value) => value.used_elsewhere(),
                None => self.qualified(&format!("{dots}{qualified}"), true, place)?,
            };
            self.bind(own, value);
        }
        Ok(())
    }

    /// The import of a package that may be missing may raise.
    fn note_import(&mut self, name: &str) {
        if self.tries > 0
            && !self.modules.contains_key(package_of(name))
            && !self.library.is_installed(package_of(name))
        {
            self.note_may_raise();
        }
    }

    /// The name of a module that is imported from so many packages up.
    fn absolute(&self, name: &str, level: usize) -> String {
        let folder = folder_of(self.program.path(self.frame.module.file));
        let mut parts: Vec<_> = folder.split_terminator('/').filter(|_| level > 0).collect();
        parts.truncate((parts.len() + 1).saturating_sub(level));
        parts.extend(Some(name).filter(|name| !name.is_empty()));
        parts.join(".")
    }

    fn import_all(&mut self, module: Option<&Object>, place: Place) -> Evaluated<()> {
        let given =
            module.and_then(|module| if let Content::Module(scope) = module.content() { Some(scope) } else { None });
        let variables = given.unwrap_or(&self.frame.scope).variables.entries();
        self.spend(variables.len())?;
        for (key, value) in variables {
            let Some(name) = key.as_str().filter(|name| !name.starts_with('_')) else { continue };
            if given.is_some() {
                self.bind(name, value.used_elsewhere());
            } else if value.to_value().is_some() {
                // A module that was not given may replace any setting.
                let unknown = self.missing(place).assigned(name, name);
                self.bind(name, Object::from_unknown(unknown, place));
            }
        }
        Ok(())
    }
}

/// All before the main guard. A text that imports nothing is a snippet, and no module.
fn imported_part(module: &Module) -> Option<TextRange> {
    module.body.iter().find(|own| own.is_import_stmt() || own.is_import_from_stmt())?;
    let is_guard = |own: &&ast::Stmt| own.as_if_stmt().is_some_and(|own| module.code(&*own.test).contains("__main__"));
    let last = module.body.last()?;
    Some(TextRange::up_to(Some(last).filter(is_guard).map_or(last.end(), Ranged::start)))
}

fn package_of(module: &str) -> &str {
    module.split_once('.').map_or(module, |(package, _)| package)
}

/// With its last slash.
fn folder_of(path: &str) -> &str {
    path.trim_end_matches(|letter| letter != '/')
}
