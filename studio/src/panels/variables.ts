// Forms whose rows are variables: the recipe's own, or those of one that a layer includes.
import { readRecipe } from "../api/client.ts";
import type { Parameter } from "../api/types.ts";
import { type Address, type Recipe, tableAt, tryParse, VARIABLES } from "../recipe/document.ts";
import { passedParameters, variableParameters } from "../recipe/variables.ts";
import type { Editor } from "../state/editor.ts";
import { make, rebuilder } from "../widgets/dom.ts";
import { createForm, type Form } from "./form.ts";

/** Its rows are made again whenever their parameters change. */
function changingForm(
  editor: Editor,
  at: Address,
  showMap: () => void,
  parameters: () => Parameter[],
  title = "",
): Form {
  const element = make("div", { class: "variables" });
  const fill = rebuilder(element);
  let form: Form;
  const refresh = () => {
    const now = parameters();
    fill(now, () => {
      form = createForm(editor, at, now, showMap);
      return [title !== "" && now.length > 0 && make("h3", {}, title), form.element];
    });
    return form.refresh();
  };
  return { element, refresh };
}

export function createVariablesForm(editor: Editor, showMap: () => void): Form {
  return changingForm(editor, VARIABLES, showMap, () => variableParameters(editor.recipe, editor.session));
}

/** From the studio's folder, of a file that the recipe at `from` names. */
function pathFrom(from: string, name: string): string {
  const parts = from.split("/").slice(0, -1);
  for (const part of name.split("/")) {
    if (part === ".." && parts.length > 0) parts.pop();
    else if (part !== ".") parts.push(part);
  }
  return parts.join("/");
}

export function createPassedForm(editor: Editor, at: Address, showMap: () => void): Form {
  let path = "";
  let included: Recipe | null = null;
  const read = async (wanted: string) => {
    [path, included] = [wanted, null];
    // The preview reports a file that cannot be read, and the rows are then those that the layer gives.
    const file = await readRecipe(wanted).catch(() => null);
    if (path !== wanted || !file) return;
    included = tryParse(file.text);
    editor.update();
  };
  const parameters = () => {
    const { values } = tableAt(editor.recipe, at)!;
    const wanted = values.has("path") ? pathFrom(editor.file!.path, String(values.get("path"))) : "";
    if (wanted !== path) void read(wanted);
    return passedParameters(editor.recipe, editor.session, values, included);
  };
  return changingForm(editor, at, showMap, parameters, "Its variables");
}
