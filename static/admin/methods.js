document.getElementById("print-sheet").addEventListener("click", () => print());
