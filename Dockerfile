# Any image with Node.js 20.19 or later, npm and a shell. The release workflow checks that this version matches IPv6
# addresses in certificates, which 24.17 and 24.18 do not (nodejs/node#64144).
ARG NODE_IMAGE=docker.io/library/node:24.22.3-slim

FROM ${NODE_IMAGE} AS build
WORKDIR /app
COPY package.json package-lock.json ./
RUN npm ci --ignore-scripts
COPY . .
RUN npm run build \
  && npm prune --omit=dev --ignore-scripts \
  && rm -r src tools tsconfig.json package-lock.json \
  && chmod -R a+rX .

FROM ${NODE_IMAGE}
LABEL org.opencontainers.image.title="kube-limbo" org.opencontainers.image.licenses="Apache-2.0"
ENV NODE_ENV=production
# The C library would keep freed memory for each of V8's threads.
ENV MALLOC_ARENA_MAX=1
# It would also keep the 32 KiB blocks that V8 needs only while it compiles.
ENV MALLOC_MMAP_THRESHOLD_=32768
# Loading the program would grow the young generation to twice this, and it would stay so.
ENV NODE_OPTIONS=--max-semi-space-size=4
COPY --from=build /app /app
RUN ln -s /app/dist/cli/main.js /usr/local/bin/kube-limbo
# A number, so that the kubelet can tell that it is not root.
USER 65532:65532
EXPOSE 8080
# No shell in between: the process gets SIGTERM itself.
ENTRYPOINT ["node", "/app/dist/cli/main.js"]
CMD ["serve"]
