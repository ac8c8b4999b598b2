import "./style/theme.css";
import "./style/shell.css";
import "./style/panels.css";

import { getSession } from "./api/client.ts";
import { start } from "./app/shell.ts";
import { describe, faultOf } from "./state/editor.ts";
import { make } from "./widgets/dom.ts";

getSession()
  .then(start)
  .catch((error) => document.body.append(make("p", { class: "empty", role: "alert" }, describe(faultOf(error)))));
