// A platform team's job form, with a field of its own beside a placement group's.
import { standardSchemaResolver } from "@hookform/resolvers/standard-schema";
import { createRoot } from "react-dom/client";
import { get, useForm } from "react-hook-form";
import { schema } from "willitfit";

const nodes = [{ resources: { CPU: 8, memory: 2 ** 36, "node:10.0.0.1": 1 } }];
const resolver = standardSchemaResolver(schema("placement-group", { api: "python", nodes }));
const row = (name, quantity) => ({ name, quantity });
const defaultValues = {
  owner: "ml-team",
  strategy: "PAKC",
  bundles: [[row("CPU", "two"), row("memory", "8 GiB"), row("node:10.0.0.1", "0.01")]],
};
const NAMES = [
  "owner",
  "strategy",
  ...[0, 1, 2].flatMap((index) => [`bundles.0.${index}.name`, `bundles.0.${index}.quantity`]),
];

function JobForm() {
  const { register, handleSubmit, formState } = useForm({ resolver, defaultValues });
  return (
    <form onSubmit={handleSubmit((values) => Object.assign(window, { submitted: values }))}>
      {NAMES.map((name) => (
        <p key={name}>
          <input {...register(name)} />
          {get(formState.errors, name) && <output data-for={name}>{get(formState.errors, name).message}</output>}
        </p>
      ))}
      <button type="submit">Submit ({formState.submitCount})</button>
    </form>
  );
}

createRoot(document.body.appendChild(document.createElement("div"))).render(<JobForm />);
