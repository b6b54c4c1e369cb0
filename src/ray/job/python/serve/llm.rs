//! The applications that Serve builds from an `LLMConfig`.

use super::Unbound;
use crate::ray::job::python::Ray;
use crate::ray::job::python::arguments::{Basis, Settings, entry, given};
use crate::ray::read::calls::Callee;
use crate::syntax::python::{Call, Evaluated, Interpreter, Object, Place};
use std::rc::Rc;

impl Ray<'_> {
    /// A model's deployment, given its `LLMConfig` or a dict of the same keys.
    pub(super) fn llm_application(&self, py: &mut Interpreter, config: &Object, place: Place) -> Option<Evaluated> {
        let call = Settings::of(config, "LLMConfig").or_else(|| {
            let keyword = |(key, value): (Object, Object)| Some((key.as_str()?.into(), value));
            let keywords = config.entries()?.into_iter().map(keyword).collect::<Option<_>>()?;
            Some(Call { keywords, ..self.call_at(config.place()) })
        })?;
        let model = call.keyword("model_loading_config").and_then(|model| entry(model, "model_id"));
        let name = model.as_ref().and_then(Object::as_str).unwrap_or("a model").into();
        let mut basis = Basis::default();
        let request = self.read_group(py, Callee::Llm, std::slice::from_ref(&call), &mut basis);
        let bind = self.call_at(if call.place.file == place.file { call.place } else { place });
        Some(request.map(|request| {
            self.bind(Rc::new(Unbound { definition: None, name, layers: vec![], request, basis }), &bind)
        }))
    }

    /// The models, behind an ingress with Serve's defaults.
    pub(super) fn openai_application(&self, py: &mut Interpreter, call: &Call) -> Option<Evaluated> {
        let configs =
            entry(given(call, 0, "llm_serving_args")?, "llm_configs").filter(|configs| configs.unknown().is_none())?;
        let models: Vec<Evaluated> = configs
            .items()?
            .iter()
            .map(|config| self.llm_application(py, config, call.place))
            .collect::<Option<_>>()?;
        let ingress = Call {
            keywords: vec![("name".into(), Object::string("OpenAiIngress", call.place))],
            ..self.call_at(call.place)
        };
        Some(models.into_iter().collect::<Evaluated<Vec<_>>>().and_then(|positional| {
            let ingress = self.unbound(py, None, vec![ingress])?;
            let bind = Call { positional, ..self.call_at(call.place) };
            Ok(ingress.modelled::<Unbound>().map_or(ingress, |ingress| self.bind(ingress, &bind)))
        }))
    }
}
