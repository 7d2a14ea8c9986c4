policies:
  authorization:
    - {name: public, paths: [/portal/static/*], rule: anyuser, action: permit}
    - {name: staff, paths: [/portal/*], rule: anyauth, action: permit}
    - {name: closed, paths: ["*"], rule: anyuser, action: deny}
