// Builds the element's value and context afresh for each render, and renders after each edit.
import { useState } from "react";
import { createRoot } from "react-dom/client";
import "willitfit/element";

function Host() {
  const [edits, setEdits] = useState(0);
  return (
    <form onInput={() => setEdits(edits + 1)}>
      <will-it-fit
        value={{ strategy: "PACK", bundles: [{ CPU: 1 }] }}
        context={{ nodes: [{ resources: { CPU: 4 } }] }}
      />
      <p>Renders after {edits} edits</p>
    </form>
  );
}

createRoot(document.body.appendChild(document.createElement("div"))).render(<Host />);
