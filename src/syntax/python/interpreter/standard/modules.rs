//! The functions and constants of the standard library, and of a few packages that every script uses.

use super::super::classes::Field;
use super::super::listing::Listing;
use super::Answer;
use super::builtins::with_binding;
use super::process::Environment;
use crate::syntax::python::interpreter::{Call, Evaluated, Interpreter};
use crate::syntax::python::objects::{Binding, Content, Object};
use crate::syntax::python::source::{Place, Refusal};
use crate::tape::limits::{Limit, MAX_ITEMS};

/// What `functools.partial` gives, and a decorator that has been given its options.
struct Partial(Call);

/// A decorator that leaves a function as it is.
struct Transparent;

impl Object {
    /// The function and the first arguments of a `functools.partial`.
    pub fn as_partial(&self) -> Option<Call> {
        Some(self.modelled::<Partial>()?.0.clone())
    }
}

impl Interpreter<'_> {
    pub(in crate::syntax::python::interpreter) fn standard_value(
        &mut self,
        name: &str,
        place: Place,
    ) -> Option<Object> {
        Some(match name {
            "os.environ" => Object::model(Environment, place),
            "sys.argv" => self.argv(place),
            "typing.TYPE_CHECKING" => Object::bool(false, place),
            "math.inf" => Object::literal(Content::Float(f64::INFINITY), place),
            "math.pi" => Object::literal(Content::Float(std::f64::consts::PI), place),
            _ => return None,
        })
    }

    pub(super) fn module_function(&mut self, name: &str, call: &Call) -> Answer {
        let place = call.place;
        let is_definition = |object: &Object| object.definition().is_some();
        Ok(Some(match (name, call.positional.as_slice()) {
            ("os.getenv", _) => self.variable_or_default(call),
            ("sys.exit" | "os._exit", _) => return Err(super::process::exit(call.positional.first(), place)),
            ("time.sleep" | "asyncio.sleep" | "pprint.pprint", _) => Object::none(place),
            ("math.ceil" | "math.floor" | "math.sqrt" | "math.log2", [only]) => {
                let apply = |number: f64| match name {
                    "math.ceil" => Content::number(number.ceil()),
                    "math.floor" => Content::number(number.floor()),
                    "math.sqrt" => Content::Float(number.sqrt()),
                    _ => Content::Float(number.log2()),
                };
                self.computed(only.as_number().map(apply), call)
            }
            ("copy.copy" | "copy.deepcopy", [original]) => self.copy(original, name == "copy.deepcopy", place)?,
            ("typing.cast", [_, value]) | ("tqdm.tqdm" | "tqdm.auto.tqdm" | "tqdm.notebook.tqdm", [value, ..]) => {
                value.clone()
            }
            ("asyncio.create_task" | "asyncio.ensure_future", [value, ..]) => value.clone(),
            ("asyncio.run" | "asyncio.wait_for", [value, ..]) => self.awaited(value, place)?,
            ("asyncio.gather", values) => {
                let values = values.iter().cloned().chain(call.spread.iter().flat_map(Object::items).flatten());
                let items = values.map(|value| self.awaited(&value, place)).collect::<Evaluated<_>>()?;
                self.list_of(
                    Listing { items, open: call.spread.as_ref().and_then(Object::unknown), ..Listing::default() },
                    place,
                )
            }
            ("tqdm.trange" | "tqdm.auto.trange", _) => self.range(call),
            ("itertools.chain", sources) if call.spread.is_none() => {
                let mut all = Listing::default();
                for source in sources {
                    all.append(self.listing(source, place)?);
                }
                self.list_of(all, place)
            }
            ("itertools.product", sources) if call.keywords.is_empty() && call.spread.is_none() => {
                self.product(sources, place)?
            }
            ("collections.OrderedDict", _) => self.dict_call(call)?,
            ("collections.defaultdict", [factory]) => {
                let dict = self.dict(Vec::new(), place);
                if let Some(table) = dict.as_dict() {
                    table.notes.borrow_mut().default_factory = Some(factory.clone());
                }
                dict
            }
            ("collections.deque", _) if call.keywords.is_empty() => return self.iteration_builtin("list", call),
            ("types.SimpleNamespace" | "argparse.Namespace", []) if call.spread.is_none() => {
                self.namespace(call.keywords.clone(), place)
            }
            ("functools.partial", [function, first @ ..]) => Object::model(
                Partial(Call { callee: function.clone(), positional: first.to_vec(), ..call.clone() }),
                place,
            ),
            ("contextlib.contextmanager" | "contextlib.asynccontextmanager", [function]) => {
                with_binding(function, Binding::ContextManager)
            }
            ("functools.cached_property", [function]) => self.with_cache(&with_binding(function, Binding::Property)),
            ("functools.wraps", _) => Object::model(Transparent, place),
            ("abc.abstractmethod" | "typing.final" | "typing.overload" | "typing.override", [definition]) => {
                definition.clone()
            }
            ("dataclasses.dataclass" | "pydantic.dataclasses.dataclass" | "attrs.define" | "dataclass", arguments) => {
                let Some(class) = arguments.first().filter(|first| is_definition(first)) else {
                    return Ok(Some(Object::model(Partial(Call::new(call.callee.clone(), Vec::new(), place)), place)));
                };
                if let Content::Class(own) = class.content() {
                    own.is_record.set(true);
                }
                class.clone()
            }
            ("dataclasses.field" | "pydantic.Field" | "attrs.field", _) => {
                let default = call.argument(0, "default").map(|default| {
                    let name = format!("{}{}", self.frame.scope.prefix, self.assigned_name());
                    self.constant(&name, default.clone(), 0)
                });
                Object::model(
                    Field { default, factory: call.keyword("default_factory").or(call.keyword("factory")).cloned() },
                    place,
                )
            }
            ("functools.cache" | "functools.lru_cache", [function]) if is_definition(function) => {
                self.with_cache(function)
            }
            ("functools.lru_cache", _) => {
                Object::model(Partial(Call::new(call.callee.clone(), Vec::new(), place)), place)
            }
            ("dataclasses.asdict", [record]) => return self.as_dict(record, place),
            ("dataclasses.replace", [record]) if record.class().is_some() && call.spread.is_none() => {
                let copy = self.copy(record, false, place)?;
                call.keywords
                    .iter()
                    .try_for_each(|(name, value)| self.set_attribute(&copy, name, Some(value.clone())))?;
                copy
            }
            _ => return self.endless_call(name, call),
        }))
    }

    fn with_cache(&mut self, function: &Object) -> Object {
        if let Content::Function(own) = function.content() {
            own.cache.get_or_init(|| self.heap.table());
        }
        function.clone()
    }

    /// The name that the statement at hand starts with.
    fn assigned_name(&self) -> &str {
        let statement = self.program.written(self.last_place);
        statement.split(|letter: char| !letter.is_alphanumeric() && letter != '_').next().unwrap_or_default()
    }

    pub(super) fn call_standard_object(&mut self, call: &Call) -> Answer {
        if call.callee.modelled::<Transparent>().is_some() {
            return Ok(call.positional.first().cloned());
        }
        let Some(mut whole) = call.callee.as_partial() else { return Ok(None) };
        whole.positional.extend_from_slice(&call.positional);
        whole.keywords.retain(|(name, _)| call.keyword(name).is_none());
        whole.keywords.extend_from_slice(&call.keywords);
        self.spend(whole.positional.len() + whole.keywords.len())?;
        self.invoke(Call { spread: whole.spread.or(call.spread.clone()), place: call.place, ..whole }).map(Some)
    }

    /// The fields of a record as a dict, and likewise those of the records among them.
    pub(super) fn as_dict(&mut self, record: &Object, place: Place) -> Answer {
        let Content::Instance(instance) = record.content() else { return Ok(None) };
        if !instance.class.is_record.get() {
            return Ok(None);
        }
        let mut entries = instance.attributes.entries();
        for (_, value) in &mut entries {
            *value =
                self.descend(|py| py.as_dict(value, place))?.flatten().unwrap_or_else(|| value.used_at(place, true));
        }
        Ok(Some(self.dict(entries, place)))
    }

    fn product(&mut self, sources: &[Object], place: Place) -> Evaluated {
        let (mut rows, mut all) = (vec![Vec::new()], Listing::default());
        for source in sources {
            let listing = self.listing(source, place)?;
            let size = rows.len().saturating_mul(listing.items.len()).saturating_mul(sources.len());
            if size > MAX_ITEMS {
                return Ok(self.refused(Refusal::Past(Limit::Items), place));
            }
            self.spend(size)?;
            rows = rows
                .iter()
                .flat_map(|row| listing.items.iter().map(|item| [row.as_slice(), std::slice::from_ref(item)].concat()))
                .collect();
            all.append(listing.with(Vec::new()));
        }
        all.items = rows.into_iter().map(|row| self.tuple(row, place)).collect();
        Ok(self.list_of(all, place))
    }
}
